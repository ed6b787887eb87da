for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const target = document.getElementById(link.getAttribute("href").slice(1)) ?? document.body;
    target.scrollIntoView({ behavior: "smooth" });
  });
}
