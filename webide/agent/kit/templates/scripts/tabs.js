const tabs = document.querySelectorAll("#_ [data-tab]");
const panes = document.querySelectorAll("#_ [data-pane]");
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    for (const other of tabs) other.classList.toggle("active", other === tab);
    for (const pane of panes) pane.hidden = pane.dataset.pane !== tab.dataset.tab;
  });
}
