// Runs first in every previewed page, and tells the IDE around it about its console and scrolling.
// It is a classic script, because a module would run after the page's own scripts.
/* global watchMarkers, pickElements, inspectSheets, labelOf, cluesOf, shareAddress */
(() => {
  const SCROLL_INTERVAL_MS = 100;
  const STORAGE_MARK = "webide-storage:";
  const LOG_INTERVAL_MS = 100;
  const MAX_WAITING_ENTRIES = 200;
  const MAX_MESSAGE_LENGTH = 2000;

  // Taken now, because pages define globals with these names.
  const { Element, Error, JSON, addEventListener, scrollTo, setTimeout } = window;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const ide = script.dataset.ide ?? "";
  const version = script.dataset.version ?? "";
  const bridgeUrl = script.src;
  const siteUrl = `${location.origin}/`;
  const root = script.dataset.root ? `${script.dataset.root}/` : "";
  const page = script.dataset.path ?? projectPath(location.href);
  const firstUrl = location.href.replace(/#.*/, "");
  script.remove(); // The page sees the document that its author wrote.

  const top = window.top;
  if (!top || top === window) return;
  const isOutermost = window.parent === top;
  const placeOfElement = watchMarkers();
  /** Apart, so that a flood of logs cannot crowd an error out. */
  const waiting = { errors: [], logs: [] };

  /** @param {Record<string, unknown>} message */
  function post(message) {
    top?.postMessage({ source: "webide-preview", ...message }, ide);
  }

  /**
   * The project's name for one of its URLs. Any other URL stays as it is.
   * @param {string} url
   */
  function projectPath(url) {
    if (!url.startsWith(siteUrl)) return url;
    const path = url.slice(siteUrl.length).replace(/[?#].*/, "");
    const file = path === "" || path.endsWith("/") ? `${path}index.html` : path;
    try {
      return root + decodeURIComponent(file);
    } catch {
      return root + file; // A bare "%" in the name.
    }
  }

  /** A router's address names no file. @param {string} url */
  const fileOf = (url) => ([firstUrl, location.href].includes(url) ? page : projectPath(url));

  let entries = 0;

  function flush() {
    const batch = [...waiting.errors.splice(0), ...waiting.logs.splice(0)];
    post({ type: "console", entries: batch.sort((a, b) => a.number - b.number) });
  }

  /**
   * @param {string} level @param {string} message
   * @param {{url: string, line: number | null, stack?: string[]}} place
   */
  function report(level, message, { url, line, stack = [] }) {
    if (waiting.errors.length + waiting.logs.length === 0) setTimeout(flush, LOG_INTERVAL_MS);
    const text = message.replaceAll(siteUrl, "/").slice(0, MAX_MESSAGE_LENGTH);
    const entry = { number: ++entries, level, message: text, file: fileOf(url), line, stack };
    if (level !== "error") {
      if (waiting.logs.push(entry) > MAX_WAITING_ENTRIES) waiting.logs.shift();
    } else if (waiting.errors.length < MAX_WAITING_ENTRIES) {
      waiting.errors.push(entry);
    }
  }

  const isLibrary = (/** @type {string} */ url) => Number(url.includes("/node_modules/"));

  /**
   * The innermost frame of an error's stack that is in the project's own code, and its callers.
   * @param {unknown} error @returns {{url: string, line: number, stack: string[]} | undefined}
   */
  function placeOf(error) {
    const stack = error instanceof Error ? String(error.stack) : "";
    const frames = [...stack.matchAll(/(http:\/\/\S+):(\d+):\d+/g)]
      .map(([, url, line]) => ({ url, line: Number(line) }))
      .filter(({ url }) => url.startsWith(siteUrl) && url !== bridgeUrl)
      .sort((a, b) => isLibrary(a.url) - isLibrary(b.url));
    const places = frames.map(({ url, line }) => `${fileOf(url)}:${line}`);
    return frames[0] && { ...frames[0], stack: places };
  }

  const inPage = (/** @type {number | null} */ line = null) => ({ url: location.href, line });

  /** @param {unknown} value */
  function describe(value) {
    try {
      if (value instanceof Element) return `<${labelOf(value)}>`;
      const isData = typeof value === "object" && !(value instanceof Error);
      const listed = (_, each) => (each instanceof Map || each instanceof Set ? [...each] : each);
      return isData ? JSON.stringify(value, listed) : String(value);
    } catch {
      return Object.prototype.toString.call(value); // It refers to itself.
    }
  }

  /** As a console shows them, with `%s` and its kin filled in. @param {unknown[]} values */
  function format([...values]) {
    if (typeof values[0] !== "string") return values.map(describe).join(" ");
    const first = values.shift().replace(/%[sdifoOc]/g, (code) => {
      if (values.length === 0) return code;
      const value = values.shift();
      return code === "%c" ? "" : describe(value);
    });
    return [first, ...values.map(describe)].join(" ");
  }

  /** @param {Event} event */
  function onError(event) {
    if (event instanceof ErrorEvent) {
      const given = { url: event.filename || location.href, line: event.lineno || null };
      report("error", event.message, placeOf(event.error) ?? given);
    } else if (event.target instanceof Element) {
      const element = event.target;
      const address = element.getAttribute("src") || element.getAttribute("href");
      const what = address ?? `what a <${element.localName}> refers to`;
      report("error", `Could not load ${what}`, inPage(parseInt(placeOfElement(element)) || null));
    }
  }

  /** These fail without an event on any element. @param {PerformanceResourceTiming} request */
  function onRequest({ name, initiatorType, responseStatus }) {
    if (responseStatus >= 400 && ["fetch", "xmlhttprequest", "css"].includes(initiatorType))
      report("error", `Could not load ${projectPath(name)} (${responseStatus})`, inPage());
  }

  function watchConsole() {
    addEventListener("error", onError, true); // A failed resource's event does not bubble.
    addEventListener("unhandledrejection", ({ reason }) => {
      report("error", `Unhandled rejection: ${describe(reason)}`, placeOf(reason) ?? inPage());
    });
    new PerformanceObserver((list) => list.getEntries().forEach(onRequest)).observe({
      type: "resource",
    });
    for (const level of ["debug", "log", "info", "warn", "error"]) {
      const original = console[level];
      console[level] = (...values) => {
        original.apply(console, values);
        const place = [...values, new Error()].map(placeOf).find(Boolean);
        report(level, format(values), place ?? inPage());
      };
    }
  }

  function answerTheIde() {
    const sheets = inspectSheets(placeOfElement, projectPath);
    const picker = pickElements(post, (element) => {
      let known = element;
      while (known && !placeOfElement(known)) known = known.parentElement;
      return {
        path: page,
        clues: cluesOf(element),
        version,
        place: known ? placeOfElement(known) : "",
        in_source: known === element,
        label: labelOf(element),
        text: element.textContent.trim().replace(/\s+/g, " ").slice(0, 60).toWellFormed(),
        sheets: sheets.inForce().slice(-100),
      };
    });
    const handlers = {
      ...picker,
      scroll_to: ({ x, y }) => scrollTo({ left: x, top: y, behavior: "instant" }),
      swap: ({ paths }) => sheets.swap(paths).catch(() => false),
    };
    addEventListener("message", async (event) => {
      if (event.origin !== ide || !Object.hasOwn(handlers, event.data?.type)) return;
      event.stopImmediatePropagation(); // The page's own listeners do not expect it.
      const [replyTo] = event.ports;
      const answer = await handlers[event.data.type](event.data);
      replyTo?.postMessage(answer);
    });
  }

  function shareScrolling() {
    let pending = false;
    addEventListener("scroll", () => {
      if (pending) return;
      pending = true;
      setTimeout(() => {
        pending = false;
        post({ type: "scroll", x: window.scrollX, y: window.scrollY });
      }, SCROLL_INTERVAL_MS);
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

  /** The IDE would take the focus back, but keys typed in between would be lost. */
  function denyFocusWhileLoading() {
    const { focus } = HTMLElement.prototype;
    let hasLoaded = false;
    addEventListener("load", () => setTimeout(() => (hasLoaded = true)));
    HTMLElement.prototype.focus = function (options) {
      if (hasLoaded || document.hasFocus()) focus.call(this, options);
    };
  }

  replaceDeniedStorage();
  denyFocusWhileLoading();
  watchConsole();
  if (isOutermost) {
    shareAddress(post, page, projectPath);
    shareScrolling();
    answerTheIde();
    addEventListener("load", () => {
      post({ type: "loaded", path: page, title: document.title });
    });
  }
})();
