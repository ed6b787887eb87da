// What features add to the workbench. Each registers when shell/features.js imports it.
/** @import { ComponentType } from "preact" */
/** @import { ReadonlySignal } from "@preact/signals" */
/** @import { Extension } from "@codemirror/state" */

/**
 * @typedef {object} Action An entry of the command palette.
 * @property {string} label
 * @property {() => unknown} run
 * @property {string} [keys] such as "Mod-Shift-f"; Mod is Ctrl, or Cmd on a Mac
 * @property {() => boolean} [when]
 *
 * @typedef {object} View A panel at the side, or below the editor.
 * @property {string} id
 * @property {string} label
 * @property {string} icon
 * @property {number} order
 * @property {ComponentType} Panel
 * @property {string} [keys]
 * @property {ReadonlySignal<number>} [badge]
 *
 * @typedef {object} SlashCommand
 * @property {string} name without its slash
 * @property {string} description
 * @property {boolean} [takesText] otherwise, what follows it is then sent as a message
 * @property {(rest: string) => unknown} run throws to refuse, and the text stays in the composer
 */

/** @type {Action[]} */
export const actions = [];
/** @type {View[]} */
export const sideViews = [];
/** @type {View[]} */
export const bottomViews = [];
/** @type {SlashCommand[]} */
export const slashCommands = [];
/** @type {((path: string) => Extension)[]} */
export const editorExtensions = [];
/** Shown above the open file. @type {ComponentType<{path: string}>[]} */
export const editorBanners = [];
/** Shown in the editor while no file is open. @type {ComponentType[]} */
export const welcomeParts = [];
/** Run when the user saves a file by hand. None may throw. @type {((buffer: import("../editor/buffer.js").Buffer) => Promise<void>)[]} */
export const beforeSaving = [];
/** Shown above the composer. @type {ComponentType[]} */
export const chatTrays = [];
