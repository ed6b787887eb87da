const panel = document.querySelector("#_-panel");
const input = document.querySelector("#_ input");
panel.addEventListener("dragover", (event) => {
  event.preventDefault();
  panel.classList.add("active");
});
panel.addEventListener("dragleave", () => panel.classList.remove("active"));
panel.addEventListener("drop", (event) => {
  event.preventDefault();
  panel.classList.remove("active");
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change"));
});
input.addEventListener("change", () => {
  const names = [...input.files].map((file) => file.name);
  document.querySelector("#_-status").textContent = names.join(", ");
});
