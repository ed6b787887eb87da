import { html } from "./html.js";

const KEY_STEP_PX = 24;
/** @type {Record<string, number>} */
const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * A handle between two panes. `size` is the percentage of their parent taken by the pane before
 * it, or by the one after it when `fromEnd`.
 * @param {{label: string, size: import("@preact/signals").Signal<number>, min: number,
 *   max: number, stacked?: boolean, fromEnd?: boolean}} props
 */
export function Splitter({ label, size, min, max, stacked = false, fromEnd = false }) {
  /** @param {HTMLElement} handle @param {number} position in the viewport, in pixels */
  function moveTo(handle, position) {
    const box = /** @type {HTMLElement} */ (handle.parentElement).getBoundingClientRect();
    const share = stacked ? (position - box.top) / box.height : (position - box.left) / box.width;
    size.value = Math.min(max, Math.max(min, (fromEnd ? 1 - share : share) * 100));
  }

  /** @param {PointerEvent & {currentTarget: HTMLElement}} event */
  function onPointerDown(event) {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent & {currentTarget: HTMLElement}} event */
  function onPointerMove({ currentTarget, pointerId, clientX, clientY }) {
    if (currentTarget.hasPointerCapture(pointerId))
      moveTo(currentTarget, stacked ? clientY : clientX);
  }

  /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
  function onKeyDown({ currentTarget, key }) {
    if (!(key in KEY_DIRECTIONS)) return;
    const box = currentTarget.getBoundingClientRect();
    moveTo(currentTarget, (stacked ? box.top : box.left) + KEY_DIRECTIONS[key] * KEY_STEP_PX);
  }

  return html`<div
    class="splitter"
    role="separator"
    tabindex="0"
    aria-label=${label}
    aria-orientation=${stacked ? "horizontal" : "vertical"}
    aria-valuenow=${Math.round(size.value)}
    ...${{ onPointerDown, onPointerMove, onKeyDown }}
  ></div>`;
}
