// Lists a rendered page's headings, regions and colours. The file is one expression, for Playwright.

/** @param {[string, string[]]} request Where the checks' modules are, and selectors to count. */
async ([modules, selectors]) => {
  const { all, isVisible } = await import(`${modules}elements.js`);
  const { gradients, parse } = await import(`${modules}colors.js`);
  const HEADINGS = "h1, h2, h3, h4, h5, h6";
  const REGIONS =
    "header, nav, aside, section, article, footer, form, table, figure, div[id], div[class]";
  const shown = (/** @type {string} */ selector) => all(selector).filter(isVisible);
  const words = (/** @type {HTMLElement} */ box) => box.innerText.replace(/\s+/g, " ").trim();

  const boxes = shown(REGIONS).filter(words);
  const regions = boxes.map((box) => {
    const heading = box.querySelector(HEADINGS);
    const owns = heading && !box.querySelector("header, section, article")?.contains(heading);
    const names = [box.localName, box.getAttribute("id"), box.getAttribute("class")];
    const parent = boxes.findLastIndex((other) => other !== box && other.contains(box));
    return {
      label: [...names, owns && words(heading)].filter(Boolean).join(" "),
      text: words(box),
      parent: parent < 0 ? null : parent,
      holds: selectors.map((selector) => shown(selector).filter((e) => box.contains(e)).length),
    };
  });

  const colors = shown("body, body *").flatMap((element) => {
    const style = window.getComputedStyle(element);
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const used = [
      style.backgroundColor,
      hasText && style.color,
      parseFloat(style.borderTopWidth) > 0 && style.borderTopColor,
      element instanceof SVGGeometryElement && style.fill.startsWith("rgb") && style.fill,
    ];
    return [...used.filter(Boolean).map(parse), ...gradients(style.backgroundImage).flat()]
      .filter((color) => color[3] >= 0.5)
      .map((color) => color.slice(0, 3).map(Math.round));
  });

  const headings = shown(HEADINGS).map((heading) => [Number(heading.localName[1]), words(heading)]);
  return { headings, regions, colors };
};
