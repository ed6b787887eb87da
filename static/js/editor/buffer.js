// One open file. Its invariant: what the user typed leaves it only by their own hand or choice.
/** @import { Annotation, StateEffect } from "@codemirror/state" */
/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { FileContent } from "../core/protocol.js" */
import { isolateHistory } from "@codemirror/commands";
import { Compartment, Text, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, signal } from "@preact/signals";
import { hasStatus, post, readFile, readVersion, writeFile } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { backUp } from "./backups.js";
import { changedLines, markChangedLines } from "./changed-lines.js";
import { changesBetween, conflictView } from "./differences.js";
import { addLanguage, adoptIndentation, editingExtensions, fileExtensions } from "./extensions.js";

/**
 * A version of the file. `hash` is null when there is no file; `doc` is null when only the hash is
 * known, as after a reload.
 * @typedef {{hash: string | null, doc: Text | null}} Version
 */

const comparison = new Compartment();
const perFile = new Compartment();

/** @param {string} text */
const toDoc = (text) => Text.of(text.split("\n"));

export class Buffer {
  /** The version on disk that the text started from. */
  base = signal(/** @type {Version} */ ({ hash: null, doc: Text.empty }));
  /** The newer version on disk, while it clashes with unsaved text. */
  conflict = signal(/** @type {Version | null} */ (null));
  loaded = signal(false);
  dirty = signal(false);
  /** Why the file could not be read or saved. */
  error = signal("");
  encoding = signal("");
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

  /** @param {string} path @param {import("./backups.js").Backup} [backup] */
  constructor(path, backup) {
    this.#path.value = path;
    this.view = new EditorView({
      doc: toDoc(backup?.text ?? ""),
      extensions: [
        editingExtensions,
        perFile.of(fileExtensions(path)),
        changedLines,
        comparison.of([]),
        EditorView.updateListener.of((update) => this.#onUpdate(update)),
      ],
    });
    addLanguage(this.view, path);
    if (backup) {
      this.#rebase({ hash: backup.base, doc: null });
      this.loaded.value = true;
    }
    this.refresh().then(() => adoptIndentation(this.view, path));
  }

  get path() {
    return this.#path.value;
  }

  /** Follows a rename. @param {string} path */
  moveTo(path) {
    backUp(this.path, null);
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

  /** @returns {Promise<boolean>} whether the disk now holds the text */
  async save() {
    await this.#takeTurn(() => this.#write());
    return !this.conflict.value && !this.error.value;
  }

  /** Settles a conflict by saving over the version that the user was shown. */
  keepMine() {
    if (this.conflict.value) this.#rebase(this.conflict.value);
    return this.save();
  }

  /** Settles a conflict for the disk. Undo brings the user's text back. */
  takeDisk() {
    const disk = this.conflict.value;
    if (!disk?.doc) return;
    this.#rebase(disk);
    this.#changeTo(disk.doc, isolateHistory.of("full"));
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

  async #read() {
    const disk = await readFile(this.path);
    const merged = disk && (await this.#mergedWith(disk));
    batch(() => {
      if (disk) this.#meet(disk, merged);
      else this.#rebase({ hash: null, doc: this.base.value.doc });
      this.error.value = "";
      this.loaded.value = true;
    });
  }

  /** @param {FileContent} disk @returns {Promise<Text | null>} unsaved text with the disk's changes, unless they overlap */
  async #mergedWith(disk) {
    const { hash, doc } = this.base.value;
    if (!this.dirty.value || hash === null || hash === disk.hash) return null;
    const base = doc?.toString() ?? (await readVersion(hash).catch(() => null));
    while (base !== null) {
      const mine = this.view.state.doc;
      const { text } = await post("editor/merge", { base, mine: mine.toString(), disk: disk.text });
      if (mine === this.view.state.doc) return text === null ? null : toDoc(text); // Else more was typed.
    }
    return null;
  }

  /** @param {FileContent} file @param {Text | null} merged */
  #meet({ hash, text, encoding }, merged) {
    const base = this.base.value;
    const disk = { hash, doc: toDoc(text) };
    this.encoding.value = encoding;
    if (hash === base.hash || base.doc?.eq(disk.doc) || disk.doc.eq(this.view.state.doc)) {
      this.#rebase(disk);
    } else if (merged) {
      this.#changeTo(merged, Transaction.addToHistory.of(false));
      this.#rebase(disk);
    } else if (this.dirty.value) {
      this.#setConflict(disk);
    } else {
      this.#changeTo(disk.doc, Transaction.addToHistory.of(false));
      markChangedLines(this.view, []);
      this.#rebase(disk);
    }
  }

  async #write() {
    const { hash } = this.base.value;
    const { doc } = this.view.state;
    const needed = this.dirty.value || (hash === null && !this.draft.value);
    if (!this.loaded.value) return;
    this.error.value = "";
    if (!needed || this.conflict.value) return;
    try {
      const change = await writeFile(this.path, doc.toString(), hash);
      // After a merge the disk holds more than was sent, and the text has to catch up with it.
      this.#rebase({ hash: change.merged ? hash : change.hash, doc });
      if (change.merged) await this.#read();
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      await this.#read();
      if (this.base.value.hash !== hash)
        await this.#write(); // The text itself did not clash.
      else if (!this.conflict.value) throw error;
    }
  }

  /** @param {Text} doc @param {Annotation<unknown>} annotations */
  #changeTo(doc, annotations) {
    const changes = changesBetween(this.view.state.doc.toString(), doc.toString());
    // The cursor of a file that was empty belongs at the top, not after what arrived.
    const selection = this.view.state.doc.length ? undefined : { anchor: 0 };
    this.view.dispatch({ changes, selection, annotations });
  }

  /** @param {Version} version */
  #rebase(version) {
    this.base.value = version;
    this.#setConflict(null);
    this.#checkDirty();
  }

  /** @param {Version | null} disk */
  #setConflict(disk) {
    if (disk?.hash === this.conflict.value?.hash) return;
    this.conflict.value = disk;
    // Cleared first: a merge view that is already there would keep its old original.
    this.view.dispatch({ effects: comparison.reconfigure([]) });
    if (!disk?.doc) return;
    const keepCursorInSight = EditorView.scrollIntoView(this.view.state.selection.main, {
      y: "center",
    });
    this.view.dispatch({
      effects: [comparison.reconfigure(conflictView(disk.doc)), keepCursorInSight],
    });
    this.showsDraft.value = false;
  }

  #checkDirty() {
    if (this.#closed) return; // A read that was under way must not bring the backup back.
    const { hash, doc } = this.base.value;
    this.dirty.value = !doc?.eq(this.view.state.doc);
    backUp(this.path, this.dirty.value ? { base: hash, doc: this.view.state.doc } : null);
  }

  /** @param {ViewUpdate} update */
  #onUpdate({ state, changes, docChanged, selectionSet }) {
    if (docChanged || selectionSet) {
      const { head } = state.selection.main;
      const line = state.doc.lineAt(head);
      this.cursor.value = { line: line.number, column: head - line.from + 1 };
    }
    if (!docChanged) return;
    this.scroll = this.scroll?.map(changes);
    this.#checkDirty();
    const disk = this.conflict.value?.doc;
    if (disk && (!this.dirty.value || disk.eq(state.doc))) this.refresh(); // Nothing clashes now.
  }
}
