/**
 * Runs `action` at once if it has rested for `interval` ms, else once when it has.
 * @param {() => void} action @param {number} interval
 */
export function throttle(action, interval) {
  let lastRun = -Infinity;
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    const run = () => {
      waiting = false;
      lastRun = performance.now();
      action();
    };
    setTimeout(run, Math.max(0, lastRun + interval - performance.now()));
  };
}
