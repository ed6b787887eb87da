// Which rows of a long list are in sight, so that only those are drawn.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

const ROW_HEIGHT_PX = 27;
const SPARE_ROWS = 12;

/** `ref` goes on the scrolling element. @param {number} count */
export function useRowsInSight(count) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const top = useSignal(0);
  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (ref.current);
    element.onscroll = () => (top.value = Math.floor(element.scrollTop / ROW_HEIGHT_PX));
  }, []);
  const shown = Math.ceil(screen.height / ROW_HEIGHT_PX) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(top.value - SPARE_ROWS, count - shown));
  return { ref, first, end: Math.min(count, first + shown), height: `${count * ROW_HEIGHT_PX}px` };
}

/** @param {number} index */
export const rowStyle = (index) => ({
  position: "absolute",
  inset: `${index * ROW_HEIGHT_PX}px 0 auto`,
});
