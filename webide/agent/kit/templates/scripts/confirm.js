const form = document.querySelector("#_ form");
form.addEventListener("submit", (event) => {
  // The page has no server yet. Send the form's values from here.
  event.preventDefault();
  document.querySelector("#_-status").textContent = "Thank you!";
  form.reset();
});
