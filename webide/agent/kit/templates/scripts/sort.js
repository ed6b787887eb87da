const body = document.querySelector("#_ tbody");
const headings = document.querySelectorAll("#_ th");
const number = (text) => Number(text.replace(/[\p{Sc},%\s]/gu, "") || NaN);
const compare = (a, b) => number(a) - number(b) || a.localeCompare(b, undefined, { numeric: true });
for (const heading of headings) {
  heading.style.cursor = "pointer";
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const text = (row) => row.cells[heading.cellIndex]?.textContent.trim() ?? "";
    body.append(...[...body.rows].sort((a, b) => sign * compare(text(a), text(b))));
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
  });
}
