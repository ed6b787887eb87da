import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

const NEAR_END_PX = 24;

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
    let lastTop = element.scrollTop;
    element.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following.value = true;
      else if (scrollTop < lastTop) following.value = false;
      lastTop = scrollTop;
    };
    // An observer runs after the layout that was due anyway, so following forces no extra one.
    const observer = new ResizeObserver(() => following.value && jumpToEnd());
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [enabled]);

  return { ref, following, jumpToEnd };
}
