import { signal } from "@preact/signals";
import { hasStatus } from "./api.js";
import { messageOf } from "./format.js";

/**
 * The latest answer to a question that is asked again and again. A slow one never replaces a newer.
 * Once `refresh` has resolved, the value is no older than that call.
 * @template T @param {() => Promise<T>} ask
 */
export function remote(ask) {
  const value = signal(/** @type {T | null} */ (null));
  const problem = signal("");
  let latest = 0;
  let newest = Promise.resolve();
  /** @param {number} turn @returns {Promise<void>} */
  async function take(turn) {
    try {
      const answer = await ask();
      if (turn === latest) [value.value, problem.value] = [answer, ""];
    } catch (error) {
      if (turn === latest && !hasStatus(error, 0))
        [value.value, problem.value] = [null, messageOf(error)];
    }
    if (turn !== latest) await newest;
  }
  return { value, problem, refresh: () => (newest = take((latest += 1))) };
}
