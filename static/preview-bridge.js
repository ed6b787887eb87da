// Runs first in every previewed page, and tells the IDE around it about errors and scrolling.
// It is a classic script, because a module would run after the page's own scripts.
(() => {
  const SCROLL_INTERVAL_MS = 100;
  const STORAGE_MARK = "webide-storage:";
  const MAX_ERRORS = 100;
  const MAX_MESSAGE_LENGTH = 2000;

  // Taken now, because pages define globals with these names.
  const { Element, Error, addEventListener, scrollTo, setTimeout } = window;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const ide = script.dataset.ide ?? "";
  const bridgeUrl = script.src;
  const projectUrl = new URL("..", bridgeUrl).href;
  script.remove(); // The page sees the document that its author wrote.

  const top = window.top;
  if (!top || top === window) return;
  const isOutermost = window.parent === top;
  let errors = 0;

  /** @param {Record<string, unknown>} message */
  function post(message) {
    top?.postMessage({ source: "webide-preview", ...message }, ide);
  }

  /**
   * The project's name for one of its URLs. Any other URL stays as it is.
   * @param {string} url
   */
  function projectPath(url) {
    const base = [projectUrl, `${location.origin}/`].find((start) => url.startsWith(start));
    if (!base) return url;
    const path = url.slice(base.length).replace(/[?#].*/, "");
    const file = path === "" || path.endsWith("/") ? `${path}index.html` : path;
    try {
      return decodeURIComponent(file);
    } catch {
      return file; // A bare "%" in the name.
    }
  }

  /**
   * @param {string} message
   * @param {{url: string, line: number | null}} place
   */
  function report(message, { url, line }) {
    if (++errors > MAX_ERRORS) return; // A page may throw on every frame.
    const text = message.replaceAll(projectUrl, "").slice(0, MAX_MESSAGE_LENGTH);
    post({ type: "error", message: text, file: projectPath(url), line });
  }

  /**
   * The innermost frame of an error's stack that is in the project's own code.
   * @param {unknown} error
   */
  function placeOf(error) {
    const stack = error instanceof Error ? (error.stack ?? "") : "";
    for (const [, url = "", line] of stack.matchAll(/(http:\/\/\S+):(\d+):\d+/g)) {
      if (url.startsWith(location.origin) && url !== bridgeUrl) return { url, line: Number(line) };
    }
    return { url: location.href, line: null };
  }

  /** @param {unknown} value */
  function describe(value) {
    try {
      const isData = typeof value === "object" && !(value instanceof Error);
      return isData ? JSON.stringify(value) : String(value);
    } catch {
      return Object.prototype.toString.call(value); // It refers to itself.
    }
  }

  /** @param {Event} event */
  function onError(event) {
    if (event instanceof ErrorEvent) {
      report(event.message, { url: event.filename || location.href, line: event.lineno || null });
    } else if (event.target instanceof Element) {
      const element = event.target;
      const address = element.getAttribute("src") || element.getAttribute("href");
      const what = address ?? `what a <${element.localName}> refers to`;
      report(`Could not load ${what}`, { url: location.href, line: null });
    }
  }

  function watchErrors() {
    addEventListener("error", onError, true); // A failed resource's event does not bubble.
    addEventListener("unhandledrejection", ({ reason }) => {
      report(`Unhandled rejection: ${describe(reason)}`, placeOf(reason));
    });
    const consoleError = console.error;
    console.error = (...values) => {
      consoleError.apply(console, values);
      report(values.map(describe).join(" "), placeOf(new Error()));
    };
  }

  function shareScrolling() {
    let waiting = false;
    addEventListener("scroll", () => {
      if (waiting) return;
      waiting = true;
      setTimeout(() => {
        waiting = false;
        post({ type: "scroll", x: window.scrollX, y: window.scrollY });
      }, SCROLL_INTERVAL_MS);
    });
    addEventListener("message", (event) => {
      if (event.origin !== ide || event.data?.type !== "scroll_to") return;
      event.stopImmediatePropagation(); // The page's own listeners do not expect it.
      scrollTo({ left: event.data.x, top: event.data.y, behavior: "instant" });
    });
  }

  /**
   * A browser that blocks third-party cookies may deny storage to a frame, and the page would die
   * on its first line. The stand-in lives in the frame's name, which outlasts a reload.
   */
  function replaceDeniedStorage() {
    try {
      if (window.localStorage) return;
    } catch {
      // Denied.
    }
    const saved = window.name.startsWith(STORAGE_MARK) && window.name.slice(STORAGE_MARK.length);
    const areas = saved ? JSON.parse(saved) : { localStorage: {}, sessionStorage: {} };
    const save = () => {
      window.name = STORAGE_MARK + JSON.stringify(areas);
      post({ type: "storage", name: window.name }); // As the next frame's name, it carries over.
      return true;
    };
    for (const area of ["localStorage", "sessionStorage"]) {
      const value = storageOver(Object.setPrototypeOf(areas[area], null), save);
      Object.defineProperty(window, area, { value, configurable: true });
    }
  }

  /**
   * @param {Record<string, string>} items
   * @param {() => boolean} save
   */
  function storageOver(items, save) {
    /** @type {Storage} */
    const methods = {
      get length() {
        return Object.keys(items).length;
      },
      key: (index) => Object.keys(items)[index] ?? null,
      getItem: (key) => items[key] ?? null,
      setItem: (key, value) => void (storage[key] = value),
      removeItem: (key) => void delete storage[key],
      clear: () => Object.keys(items).forEach(methods.removeItem),
    };
    const storage = new Proxy(items, {
      get: (_, key) => Reflect.get(key in methods ? methods : items, key),
      set: (_, key, value) => Reflect.set(items, key, String(value)) && save(),
      deleteProperty: (_, key) => Reflect.deleteProperty(items, key) && save(),
    });
    return storage;
  }

  replaceDeniedStorage();
  watchErrors();
  if (isOutermost) {
    shareScrolling();
    addEventListener("load", () => {
      post({ type: "loaded", path: projectPath(location.href), title: document.title });
    });
  }
})();
