// Keys that work anywhere in the page.
import { actions } from "../core/registry.js";

const IS_MAC = /Mac/.test(navigator.platform);

export const MODIFIER = IS_MAC ? "⌘" : "Ctrl";

/** @param {string} keys as in an action */
export const keyNames = (keys) =>
  keys.split("-").map((key) => (key === "Mod" ? MODIFIER : key[0].toUpperCase() + key.slice(1)));

/** @param {KeyboardEvent} event */
export function runShortcut(event) {
  if (event.defaultPrevented) return;
  const held = [
    (IS_MAC ? event.metaKey : event.ctrlKey) && "Mod",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
  ];
  // On a Mac, Option with a letter types a character, such as @. With Ctrl as well it does not.
  if (IS_MAC && event.altKey && !event.ctrlKey && !event.metaKey && event.key.length === 1) return;
  if (event.getModifierState("AltGraph") && !IS_MAC) return;
  const isOtherScript = /^[^ -~]$/.test(event.key);
  const key = isOtherScript ? event.code.replace("Key", "") : event.key;
  const keys = [...held.filter(Boolean), key].join("-").toLowerCase();
  const action = actions.find(
    (each) => each.keys?.toLowerCase() === keys && (each.when?.() ?? true),
  );
  if (!action) return;
  event.preventDefault();
  action.run();
}
