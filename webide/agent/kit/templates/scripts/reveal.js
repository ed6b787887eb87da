const observer = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) {
    if (!isIntersecting) continue;
    target.classList.add("visible");
    observer.unobserve(target);
  }
});
for (const section of document.querySelectorAll("section")) observer.observe(section);
