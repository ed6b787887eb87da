import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

const NEAR_END_PX = 32;

/**
 * Reports true when the user scrolls to the end, and false when they scroll up from it.
 * @param {HTMLElement} element @param {(following: boolean) => void} report
 */
export function trackFollowing(element, report) {
  let lastTop = element.scrollTop;
  element.onscroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = element;
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) report(true);
    else if (scrollTop < lastTop) report(false);
    lastTop = scrollTop;
  };
}

/**
 * Keeps a scrolling element at its end as its first child grows, until the user scrolls up.
 * @param {boolean} [enabled]
 */
export function useFollowEnd(enabled = true) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const following = useSignal(true);

  function jumpToEnd() {
    following.value = true;
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element?.firstElementChild || !enabled) return;
    trackFollowing(element, (atEnd) => (following.value = atEnd));
    // An observer runs after the layout that was due anyway, so following forces no extra one.
    const observer = new ResizeObserver(() => following.value && jumpToEnd());
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [enabled]);

  return { ref, following, jumpToEnd };
}
