// Runs before a used page's own scripts, and notes what they do that leaves no mark on the
// document. The checks live in another world, and ask through events on `performance`.
(() => {
  const { CustomEvent, JSON, Promise, Proxy, Reflect, Set, document, performance } = window;
  const { all, race } = { all: Promise.all.bind(Promise), race: Promise.race.bind(Promise) };
  const realTimeout = window.__webideClock.realTimeout;
  const CLICKS = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];
  const PATIENCE_MS = 1000;

  const fresh = () => ({ acted: false, said: [], copied: [], parsed: [] });
  let notes = fresh();
  let awaited = [];
  const listeners = new WeakSet();

  /** Calls `note` with the arguments and the receiver of each call. `instead` stands in for it. */
  function spy(owner, name, note, instead) {
    if (typeof owner?.[name] !== "function") return;
    owner[name] = new Proxy(owner[name], {
      apply(target, receiver, parts) {
        note(parts, receiver);
        return Reflect.apply(instead ?? target, receiver, parts);
      },
    });
  }
  const act = () => void (notes.acted = true);
  const done = () => Promise.resolve();

  const say = ([text = ""]) => notes.said.push(`${text}`);
  spy(window, "alert", say, () => {});
  spy(window, "confirm", act, () => true);
  spy(window, "prompt", act, (_, preset) => (/^\D/.test(preset ?? "") ? "Willow" : "6"));
  spy(navigator.clipboard, "writeText", ([text]) => notes.copied.push(`${text}`), done);
  for (const name of ["print", "open", "close"]) spy(window, name, act, () => null);
  for (const name of ["back", "forward", "go"]) spy(History.prototype, name, act, () => {});
  spy(Element.prototype, "requestFullscreen", act, done);
  for (const [owner, names] of [
    [window, "fetch scroll scrollTo scrollBy"],
    [Element.prototype, "scroll scrollTo scrollBy scrollIntoView animate"],
    [Document.prototype, "execCommand"],
    [HTMLMediaElement.prototype, "play pause"],
    [HTMLInputElement.prototype, "showPicker select"],
    [AudioScheduledSourceNode.prototype, "start stop"],
    [XMLHttpRequest.prototype, "send"],
    [WebSocket.prototype, "send"],
    [Worker.prototype, "postMessage"],
    [IDBDatabase.prototype, "transaction"],
    [window.speechSynthesis, "speak cancel"],
    [window.Notification, "requestPermission"],
    [navigator, "share vibrate"],
    [navigator.clipboard, "write read readText"],
    [navigator.geolocation, "getCurrentPosition watchPosition"],
    [navigator.mediaDevices, "getUserMedia getDisplayMedia"],
  ]) {
    for (const name of names.split(" ")) spy(owner, name, act);
  }

  const parse = ([text]) => {
    if (typeof text === "string" && notes.parsed.length < 50) notes.parsed.push(text);
  };
  for (const name of ["parseFloat", "parseInt", "Number", "isNaN"]) spy(window, name, parse);
  for (const name of ["parseFloat", "parseInt"]) spy(Number, name, parse);

  spy(EventTarget.prototype, "addEventListener", ([type, listener], target) => {
    if (listener && CLICKS.includes(type)) listeners.add(target ?? window);
  });
  spy(window, "addEventListener", ([type]) => CLICKS.includes(type) && listeners.add(window));

  // Work that takes real time, which the clock cannot skip.
  for (const [owner, names] of [
    [window, "fetch"],
    [Response.prototype, "json text blob arrayBuffer"],
    [Blob.prototype, "text arrayBuffer"],
    [window.SubtleCrypto?.prototype, "digest"],
  ]) {
    for (const name of owner ? names.split(" ") : []) {
      owner[name] = new Proxy(owner[name], {
        apply(target, receiver, parts) {
          const result = Reflect.apply(target, receiver, parts);
          awaited.push(result.catch(() => {}));
          return result.then((value) => value); // Its failure is still the page's to handle.
        },
      });
    }
  }

  async function finishRealWork() {
    const gaveUp = new Promise((resolve) => realTimeout(() => resolve(true), PATIENCE_MS));
    for (let round = 0; awaited.length && round < 5; round += 1) {
      const batch = awaited;
      awaited = [];
      if ((await race([all(batch), gaveUp])) === true) return;
      await new Promise((resolve) => realTimeout(resolve));
    }
  }

  const announced = new Set();
  /** Elements cannot be passed to another world, but it can hear an event on each. */
  function announceListeners() {
    for (const target of [window, document, ...document.getElementsByTagName("*")]) {
      const listens = listeners.has(target) || target.onclick || target.onmousedown;
      if (!listens || announced.has(target)) continue;
      announced.add(target);
      target.dispatchEvent(new CustomEvent("webide-listens"));
    }
  }

  performance.addEventListener("webide-run", async ({ detail: milliseconds }) => {
    if (awaited.length) await finishRealWork();
    const timers = await window.__webideClock.run(milliseconds);
    announceListeners();
    const detail = JSON.stringify({ ...notes, ...timers });
    notes = fresh();
    performance.dispatchEvent(new CustomEvent("webide-ran", { detail }));
  });
})();
