const button = document.querySelector("#_ .menu");
const nav = document.querySelector("#_ nav");
function setOpen(open) {
  nav.classList.toggle("open", open);
  button.setAttribute("aria-expanded", open);
}
button.addEventListener("click", () => setOpen(!nav.classList.contains("open")));
nav.addEventListener("click", () => setOpen(false));
