// Runs before a used page's own scripts, and takes over time and chance. Timers fire only when
// asked to, each as a task of its own and without waiting, so seconds pass in milliseconds.
// Playwright's clock waits for a real timer between two fake ones, and hides where they throw.
(() => {
  const { Date: RealDate, Math, MessageChannel, Number, Promise, Proxy, Reflect } = window;
  const realNow = performance.now.bind(performance);
  const realTimeout = setTimeout.bind(window);
  const EPOCH = new RealDate(2030, 0, 15, 10, 20, 30).getTime();
  const FRAME_MS = 50;
  const LEAST_REPEAT_MS = 4;
  const MAX_REAL_MS = 1000;

  /** @type {Map<number, {at: number, every: number | null, task: () => void}>} */
  const timers = new Map();
  let [now, lastId, firing] = [0, 0, false];
  let counts = { set: 0, cleared: 0, fired: 0 };

  /**
   * @param {Function | string} handler
   * @param {unknown} delay
   * @param {unknown[]} rest
   * @param {boolean} repeats
   */
  function add(handler, delay, rest, repeats) {
    const wait = Math.max(Number(delay) || 0, firing || repeats ? LEAST_REPEAT_MS : 0);
    const task = () =>
      typeof handler === "function" ? handler.apply(window, rest) : (0, eval)(`${handler}`);
    timers.set(++lastId, { at: now + wait, every: repeats ? wait : null, task });
    if (!firing) counts.set += 1;
    return lastId;
  }

  /** @param {number} id */
  function clear(id) {
    if (timers.delete(id) && !firing) counts.cleared += 1;
  }

  /** Resolves after the task, and after the promises that it settled. */
  function asTask(task = () => {}) {
    return new Promise((resolve) => {
      channel.port1.onmessage = () => {
        channel.port1.onmessage = resolve;
        channel.port2.postMessage(null);
        task();
      };
      channel.port2.postMessage(null);
    });
  }
  const channel = new MessageChannel();

  /**
   * Says how many timers the page set and cleared since the last run, and how many fired.
   * @param {number} milliseconds
   */
  async function run(milliseconds) {
    const [end, deadline] = [now + milliseconds, realNow() + MAX_REAL_MS];
    await asTask();
    firing = true;
    while (realNow() < deadline) {
      const [id, timer] = [...timers].sort((a, b) => a[1].at - b[1].at)[0] ?? [];
      if (!timer || timer.at > end) break;
      now = Math.max(now, timer.at);
      if (timer.every) timer.at = now + timer.every;
      else timers.delete(id);
      counts.fired += 1;
      await asTask(timer.task);
    }
    const result = counts;
    [now, firing, counts] = [end, false, { set: 0, cleared: 0, fired: 0 }];
    return result;
  }

  Object.defineProperty(window, "__webideClock", { value: { run, realTimeout } });
  Object.assign(window, {
    setTimeout: (handler, delay, ...rest) => add(handler, delay, rest, false),
    setInterval: (handler, delay, ...rest) => add(handler, delay, rest, true),
    requestAnimationFrame: (draw) => add(() => draw(now), FRAME_MS - (now % FRAME_MS), [], false),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    Date: new Proxy(RealDate, {
      construct: (target, parts, kind) =>
        Reflect.construct(target, parts.length ? parts : [EPOCH + now], kind),
      apply: () => new RealDate(EPOCH + now).toString(),
    }),
  });
  RealDate.now = () => EPOCH + now;
  performance.now = () => now;

  let seed = 20300115;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (const index of bytes.keys()) bytes[index] = Math.random() * 256;
    return array;
  };
})();
