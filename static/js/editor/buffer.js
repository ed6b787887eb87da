// One open file. Its invariant: what the user typed leaves it only by their own hand or choice.
/** @import { StateEffect } from "@codemirror/state" */
/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Clash, Side } from "./clashes.js" */
/** @import { Conversion, StoredFile } from "./stored-file.js" */
import { isolateHistory } from "@codemirror/commands";
import { Compartment, Text, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, computed, signal } from "@preact/signals";
import { hasStatus, post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { beforeSaving } from "../core/registry.js";
import { backUp } from "./backups.js";
import { changedLines, markChangedLines } from "./changed-lines.js";
import {
  clashField,
  decided,
  firstLine,
  laidOut,
  setClashes,
  withTheDisksSides,
} from "./clashes.js";
import { changesBetween } from "./differences.js";
import { addLanguage, editingExtensions, fileExtensions } from "./extensions.js";
import { restorePlace } from "./places.js";
import * as stored from "./stored-file.js";
import { FileStyle } from "./style.js";

/**
 * A version of the file. `hash` is null when there is no file; `doc` is null when only the hash is
 * known, as after a reload.
 * @typedef {{hash: string | null, doc: Text | null}} Version
 */

const perFile = new Compartment();

/** @param {string} text */
const toDoc = (text) => Text.of(text.split("\n"));

export class Buffer {
  /** The version on disk that the text started from. */
  base = signal(/** @type {Version} */ ({ hash: null, doc: Text.empty }));
  /** Where the base and the unsaved text changed the same lines. Nothing is saved until each is decided. */
  clashes = signal(/** @type {Clash[]} */ ([]));
  conflict = computed(() => this.clashes.value.length > 0);
  loaded = signal(false);
  dirty = signal(false);
  /** Why the file could not be read or saved. */
  error = signal("");
  form = signal({ encoding: "utf-8", bom: false, guessed: false, endings: ["LF"] });
  side = signal(/** @type {"left" | "right"} */ ("left"));
  cursor = signal({ line: 1, column: 1 });
  /** The agent's draft is kept apart from the text, so it can never replace it. */
  draft = signal(/** @type {{text: string, growing: boolean} | null} */ (null));
  showsDraft = signal(false);
  /** Where to scroll when the editor is next shown. @type {StateEffect<unknown> | undefined} */
  scroll;
  /** Reads and writes take turns, so that each sees the base that the last one left. */
  #turn = Promise.resolve();
  #closed = false;
  #path = signal("");

  /**
   * @param {string} path @param {import("./backups.js").Backup} [backup]
   * @param {string | null} [lastSeen] the version that this tab showed before a reload
   */
  constructor(path, backup, lastSeen) {
    this.#path.value = path;
    this.view = new EditorView({
      doc: toDoc(backup?.text ?? ""),
      extensions: [
        editingExtensions,
        perFile.of(fileExtensions(path)),
        changedLines,
        clashField,
        EditorView.updateListener.of((update) => this.#onUpdate(update)),
      ],
    });
    this.style = new FileStyle(this.view, path);
    addLanguage(this.view, path);
    if (backup) {
      this.view.dispatch({ effects: setClashes.of(backup.clashes ?? []) });
      this.#rebase({ hash: backup.base, doc: backup.unchanged ? this.view.state.doc : null });
      restorePlace(this);
      this.loaded.value = true;
    }
    this.#takeTurn(() => this.#read(lastSeen));
  }

  get path() {
    return this.#path.value;
  }

  /** Follows a rename. @param {string} path */
  moveTo(path) {
    backUp(this.path, null);
    stored.choose(path, stored.choiceFor(this.path));
    stored.choose(this.path, null);
    this.#path.value = path;
    this.view.dispatch({ effects: perFile.reconfigure(fileExtensions(path)) });
    addLanguage(this.view, path);
    this.#checkDirty();
    this.refresh();
  }

  /** Catches up with the disk. */
  refresh() {
    return this.#takeTurn(() => this.#read());
  }

  /** @param {Conversion} [conversion] @returns {Promise<boolean>} whether the disk now holds the text */
  async save(conversion = {}) {
    if (this.dirty.value && !this.conflict.value) this.style.tidy();
    await this.#takeTurn(() => this.#write(conversion));
    return !this.conflict.value && !this.error.value;
  }

  /** As `save`, after what the user wants done to a file first, such as formatting it. */
  async saveByHand() {
    for (const step of beforeSaving) await step(this);
    return this.save();
  }

  /** Decides the first clash, and saves after the last. Undo brings the user's lines back. @param {Side} side */
  decide(side) {
    const { state } = this.view;
    const [clash, ...rest] = state.field(clashField);
    if (!clash) return;
    this.view.dispatch({ effects: setClashes.of(rest) });
    const changes = decided(state.doc, clash, side);
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
    if (this.conflict.value) this.showClash();
    else this.save();
  }

  showClash() {
    const { from } = firstLine(this.view.state.doc, this.clashes.value[0]);
    this.scroll = EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ effects: this.scroll });
    this.showsDraft.value = false;
  }

  /** Reads the same bytes as another encoding. Unsaved text is merged in. @param {string} encoding */
  reopenWith(encoding) {
    return this.#takeTurn(async () => {
      await stored.reopen(this.path, encoding);
      await this.#read();
    });
  }

  /** @param {number} line @param {number} column */
  goTo(line, column) {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(Math.max(1, line), doc.lines));
    const anchor = Math.min(from + Math.max(0, column - 1), to);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, effects });
  }

  close() {
    this.#closed = true;
    this.view.destroy();
    backUp(this.path, null);
  }

  /** @param {() => Promise<void>} step */
  #takeTurn(step) {
    this.#turn = this.#turn.then(step).catch((error) => void (this.error.value = messageOf(error)));
    return this.#turn;
  }

  /** @param {string | null} [lastSeen] the version to show if the file has gone since */
  async #read(lastSeen) {
    const file = await stored.read(this.path);
    if (file) return this.#meet(file);
    const text = lastSeen && !this.loaded.value && (await stored.readVersion(this.path, lastSeen));
    if (text) this.#changeTo(text, []);
    else this.view.dispatch({ effects: setClashes.of([]) });
    this.#caughtUp({ hash: null, doc: text ? this.view.state.doc : this.base.value.doc });
  }

  /** @param {StoredFile} file */
  async #meet({ hash, text, style, encoding, bom, guessed, endings }) {
    const disk = { hash, doc: toDoc(text) };
    const base = await this.#baseText(hash, text);
    const merged = base !== text && this.dirty.value && (await this.#merged(base, text));
    batch(() => {
      if (base !== text && !this.dirty.value) {
        this.#changeTo(text, []);
        markChangedLines(this.view, []);
      } else if (merged) {
        this.#changeTo(merged.text, merged.clashes);
        if (merged.clashes.length) this.showClash();
      }
      this.form.value = { encoding, bom, guessed, endings };
      this.style.follow(this.path, style);
      this.#caughtUp(disk);
    });
  }

  /** The unsaved text with the disk's changes. @param {string} base @param {string} disk */
  async #merged(base, disk) {
    for (;;) {
      const { state } = this.view;
      const asked = { base, disk, mine: state.doc.toString(), undecided: withTheDisksSides(state) };
      const { pieces } = await post("editor/merge", asked);
      const now = this.view.state; // More may have been typed or decided meanwhile.
      if (now.doc === state.doc && now.field(clashField) === state.field(clashField))
        return laidOut(pieces);
    }
  }

  /** With no base left, every difference is a clash. @param {string} diskHash @param {string} diskText */
  async #baseText(diskHash, diskText) {
    const { hash, doc } = this.base.value;
    if (doc) return doc.toString();
    if (hash === diskHash) return diskText;
    return (hash && (await stored.readVersion(this.path, hash))) ?? "";
  }

  /** @param {Conversion} conversion */
  async #write(conversion) {
    const { hash } = this.base.value;
    const { doc } = this.view.state;
    const converts = conversion.encoding || conversion.ending;
    const needed = converts || this.dirty.value || (hash === null && !this.draft.value);
    if (!this.loaded.value) return;
    this.error.value = "";
    if (!needed || this.conflict.value) return;
    try {
      const ending = conversion.ending ?? this.style.chosenEnding;
      const change = await stored.write(this.path, doc.toString(), hash, { ...conversion, ending });
      this.style.chosenEnding = ending;
      // After a merge the disk holds more than was sent, and the text has to catch up with it.
      this.#rebase({ hash: change.merged ? hash : change.hash, doc });
      if (change.merged || converts) await this.#read();
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      await this.#read();
      if (this.base.value.hash === hash) throw error;
      await this.#write(conversion); // Unless the text itself clashed.
    }
  }

  /** Follows the disk, outside the history of Undo. @param {string} text @param {Clash[]} clashes */
  #changeTo(text, clashes) {
    const { doc } = this.view.state;
    this.view.dispatch({
      changes: changesBetween(doc.toString(), text),
      // The cursor of a file that was empty belongs at the top, not after what arrived.
      selection: doc.length ? undefined : { anchor: 0 },
      effects: setClashes.of(clashes),
      annotations: Transaction.addToHistory.of(false),
    });
  }

  /** @param {Version} version */
  #caughtUp(version) {
    const isAsItWas = this.loaded.value && version.hash === this.base.value.hash;
    batch(() => {
      this.#rebase(version);
      if (!(isAsItWas && this.dirty.value)) this.error.value = ""; // Or a save is still refused.
      if (!this.loaded.value) restorePlace(this);
      this.loaded.value = true;
    });
  }

  /** @param {Version} version */
  #rebase(version) {
    this.base.value = version;
    this.#checkDirty();
  }

  #checkDirty() {
    if (this.#closed) return; // A read that was under way must not bring the backup back.
    const { hash, doc: baseDoc } = this.base.value;
    const { doc } = this.view.state;
    const unchanged = Boolean(baseDoc?.eq(doc));
    this.dirty.value = !unchanged;
    const isOnDisk = unchanged && (hash !== null || doc.length === 0);
    backUp(
      this.path,
      isOnDisk ? null : { base: hash, doc, unchanged, clashes: this.clashes.value },
    );
  }

  /** @param {ViewUpdate} update */
  #onUpdate({ state, changes, docChanged, selectionSet }) {
    if (docChanged || selectionSet) {
      const { head } = state.selection.main;
      const line = state.doc.lineAt(head);
      this.cursor.value = { line: line.number, column: head - line.from + 1 };
    }
    const clashes = state.field(clashField);
    if (!docChanged && clashes === this.clashes.peek()) return;
    this.clashes.value = clashes;
    this.scroll = this.scroll?.map(changes);
    this.#checkDirty();
  }
}
