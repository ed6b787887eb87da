const slides = document.querySelectorAll("#_ .card");
let shown = 0;
function move(step) {
  shown = (shown + step + slides.length) % slides.length;
  slides.forEach((slide, index) => (slide.hidden = index !== shown));
}
document.querySelector("#_-previous").addEventListener("click", () => move(-1));
document.querySelector("#_-next").addEventListener("click", () => move(1));
