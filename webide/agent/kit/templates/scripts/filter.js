const search = document.querySelector("#_-search");
search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  for (const entry of document.querySelectorAll("#_ .entries > *")) {
    entry.hidden = !entry.textContent.toLowerCase().includes(wanted);
  }
});
