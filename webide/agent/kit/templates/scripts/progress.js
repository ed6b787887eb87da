const bar = document.querySelector("#_ progress");
const note = document.querySelector("#_-note");
let timer;
function start() {
  clearInterval(timer);
  bar.value = 0;
  timer = setInterval(() => {
    bar.value += 5;
    note.textContent = bar.value < 100 ? `${bar.value}% done` : "Completed successfully!";
    if (bar.value >= 100) clearInterval(timer);
  }, 100);
}
document.querySelector("#_-button").addEventListener("click", start);
document.querySelector("#_ input").addEventListener("change", start);
