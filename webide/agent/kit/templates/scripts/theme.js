document.querySelector("#_-theme").addEventListener("click", () => {
  const page = document.documentElement.dataset;
  page.theme = page.theme === "dark" ? "light" : "dark";
});
