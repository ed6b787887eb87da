// Runs before a checked page's own scripts, and notes what they look for and do not find.
(() => {
  const { CSS, Element, Error, History, JSON, Number, String } = window; // Before a page hides one.
  const misses = new Map();
  const hits = new Set();
  let hearsHashes = false;

  Object.defineProperty(window, "__webideWatch", {
    value: {
      misses: () => [...misses.values()].filter((miss) => !hits.has(miss.selector)),
      routesByHash: () => hearsHashes || Boolean(window.onhashchange),
      // These leave the page without a request that could be refused.
      holdStill: () => void (History.prototype.back = History.prototype.go = () => {}),
    },
  });

  /** @type {Record<string, (argument: string) => string>} */
  const AS_SELECTOR = {
    querySelector: (selector) => selector,
    querySelectorAll: (selector) => selector,
    getElementById: (id) => `#${CSS.escape(id)}`,
    getElementsByClassName: (names) => `.${names.trim().split(/\s+/).map(CSS.escape).join(".")}`,
  };

  /**
   * @param {string} method
   * @param {string} argument
   * @param {string} selector
   */
  function noteMiss(method, argument, selector) {
    const caller = new Error().stack?.split("\n")[3] ?? ""; // After this function and the wrapper.
    const [, url, line] = caller.match(/(http:\/\/\S+):(\d+):\d+/) ?? [];
    if (!url) return;
    const call = `${method}(${JSON.stringify(argument)})`;
    const whileParsing = document.readyState === "loading";
    misses.set(selector, { selector, call, url, line: Number(line), whileParsing });
  }

  for (const owner of /** @type {any[]} */ ([Document.prototype, Element.prototype])) {
    for (const [method, asSelector] of Object.entries(AS_SELECTOR)) {
      const original = owner[method];
      if (!original) continue;
      owner[method] = function (/** @type {unknown} */ argument) {
        const found = original.call(this, argument);
        const selector = asSelector(String(argument));
        if (found instanceof Element || found?.length) hits.add(selector);
        else if (argument && !misses.has(selector) && misses.size < 200) {
          noteMiss(method, String(argument), selector);
        }
        return found;
      };
    }
  }

  const listen = window.addEventListener;
  /** @type {any} */ (window).addEventListener = (
    /** @type {[string, EventListener]} */ ...rest
  ) => {
    if (rest[0] === "hashchange") hearsHashes = true;
    listen.apply(window, rest);
  };
})();
