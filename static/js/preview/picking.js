// Pick an element: from what the page says was pointed at, to references for the agent.
/** @import { Reference } from "../core/protocol.js" */
import { batch, computed, effect, signal } from "@preact/signals";
import { post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { toast } from "../ui/toasts.js";
import { isProjectPath } from "./entries.js";
import { frames, tellPage } from "./frames.js";
import { isServer } from "./history.js";

/**
 * @typedef {{path: string, lines: [number, number], label: string, media: string[],
 *   selectors: {text: string, specificity: number, always: boolean}[]}} Rule
 * @typedef {{label: string, x: number, y: number, width: number, height: number}} Outline
 */

const MAX_RULES = 4;

export const picking = signal(false);
export const outline = signal(/** @type {Outline | null} */ (null));
/** The element's own reference comes first. */
export const picked = signal(
  /** @type {{inSource: boolean, references: Reference[]} | null} */ (null),
);
export const canPick = computed(() => Boolean(frames.value[0]?.bridged));

const shownFrame = computed(() => frames.value[0]?.id);
let latestPick = 0;

/**
 * The most specific of the rules that match the element, or else its nearest styled ancestor.
 * @param {Rule[]} rules @returns {Promise<Reference[]>}
 */
async function stylingRules(rules) {
  const all = rules.flatMap((rule) => rule.selectors.map((selector) => ({ ...selector, rule })));
  const selectors = all.map(({ text, rule }) => ({ text, media: rule.media }));
  const distances = await tellPage({ type: "match", selectors });
  if (!Array.isArray(distances)) return [];
  const matching = all
    .map((selector, order) => ({ ...selector, order, distance: Number(distances[order]) }))
    .filter(({ distance, specificity }) => distance >= 0 && specificity > 0)
    .sort(
      (a, b) =>
        a.distance - b.distance ||
        Number(b.always) - Number(a.always) ||
        b.specificity - a.specificity ||
        b.order - a.order,
    );
  /** @type {Map<string, Reference>} */
  const references = new Map();
  for (const { rule, distance } of matching) {
    const { path, lines, label } = rule;
    const key = `${lines}:${path}`;
    if (distance === matching[0].distance && !references.has(key))
      references.set(key, { path, lines, label, supporting: true });
  }
  return [...references.values()].slice(0, MAX_RULES);
}

/** @param {import("./frames.js").Frame} frame @param {any} pick */
async function lookUp({ path, drafts }, pick) {
  const id = (latestPick += 1);
  try {
    const sheets = pick.sheets.filter(
      (/** @type {any} */ sheet) => sheet.path === undefined || isProjectPath(sheet.path),
    );
    if (drafts.includes(path)) throw new Error("Keep this draft first, to pick from it.");
    const {
      reference,
      rules,
      in_source = pick.in_source,
    } = await (isServer(path)
      ? post("preview/element", { address: path, pick })
      : post("places/element", { ...pick, sheets }));
    const references = [reference, ...(await stylingRules(rules))];
    if (id === latestPick) picked.value = { inSource: in_source === true, references };
  } catch (error) {
    if (id === latestPick) toast(messageOf(error));
  }
}

/** Heeded only while the user is picking. @param {import("./frames.js").Frame} frame @param {any} data */
export function onPickMessage(frame, data) {
  if (!picking.value || frame.id !== shownFrame.value) return;
  if (data.type === "outline") {
    const [x, y, width, height] = [data.x, data.y, data.width, data.height].map(Number);
    outline.value = { label: String(data.label).slice(0, 80), x, y, width, height };
  } else if (data.type === "picked" && (isServer(frame.path) || data.path === frame.path)) {
    lookUp(frame, data);
  } else if (data.type === "loaded") {
    tellPage({ type: "pick", on: true });
  }
}

// A new load has new lines, so what was picked in the old one is forgotten.
effect(() => {
  const on = picking.value && canPick.value;
  if (shownFrame.value) tellPage({ type: "pick", on });
  latestPick += 1;
  batch(() => {
    outline.value = picked.value = null;
    picking.value = on;
  });
});
