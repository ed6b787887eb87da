// Two files side by side. A file's tab is on one side, and the side of the active tab has the keys.
/** @import { Buffer } from "./buffer.js" */
/** @import { Pane } from "./tabs.js" */
import { batch, computed, effect, signal } from "@preact/signals";
import { activeBuffer, activePane, activePath, addTab, buffers, openFile, panes } from "./tabs.js";

/** @typedef {"left" | "right"} Side @typedef {Buffer | Pane} Tab */

/** Tabs as they were last used, the latest first. */
const recent = signal(/** @type {Tab[]} */ ([]));

/** @param {Tab | undefined} tab @returns {Side} */
const sideOf = (tab) => (tab && "path" in tab ? tab.side.value : "left");
/** @param {Side} side */
const opposite = (side) => (side === "left" ? "right" : "left");
const allTabs = () => [...buffers.value, ...panes.value];

/** @param {Side} side */
export const tabsOn = (side) => allTabs().filter((tab) => sideOf(tab) === side);
export const activeTab = computed(() => activePane.value ?? activeBuffer.value);
export const isSplit = computed(() => tabsOn("right").length > 0);
export const canMove = computed(() => allTabs().length > 1);

/** @param {Side} side */
export function shownOn(side) {
  const tabs = tabsOn(side);
  return [activeTab.value, ...recent.value].find((tab) => tab && tabs.includes(tab)) ?? tabs.at(-1);
}

/** Shows a tab, without taking the focus. @param {Tab} tab */
export function activate(tab) {
  batch(() => {
    activePane.value = "id" in tab ? tab : null;
    if ("path" in tab) activePath.value = tab.path;
  });
}

/** Activates the tab `step` places on, on the active side. @param {number} step @returns its index */
export function stepTab(step) {
  const tabs = tabsOn(sideOf(activeTab.value));
  const index =
    (tabs.findIndex((tab) => tab === activeTab.value) + step + tabs.length) % tabs.length;
  activate(tabs[index]);
  return index;
}

/** @param {Buffer} buffer */
export function moveToOtherSide(buffer) {
  batch(() => {
    buffer.side.value = opposite(buffer.side.value);
    openFile(buffer.path);
  });
}

/** Opens a file beside the active one. @param {string} path */
export function openToTheSide(path) {
  batch(() => {
    const side = opposite(sideOf(activeTab.value));
    addTab(path).side.value = side;
    openFile(path);
  });
}

export function goToOtherSide() {
  const tab = shownOn(opposite(sideOf(activeTab.value)));
  if (tab && "path" in tab) openFile(tab.path);
  else if (tab) activate(tab);
}

effect(() => {
  const [tab, open] = [activeTab.value, allTabs()];
  if (tab) recent.value = [...new Set([tab, ...recent.peek()])].filter((t) => open.includes(t));
});
effect(() => {
  if (!tabsOn("left").length) for (const buffer of buffers.value) buffer.side.value = "left";
});
