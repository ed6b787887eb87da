// A file's encoding in the status bar, and reopening or saving it with another.
/** @import { Buffer } from "./buffer.js" */
import { attempt } from "../ui/attempt.js";
import { html } from "../ui/html.js";
import { openMenu } from "../ui/menu.js";
import { fuzzy, openPicker } from "../ui/picker.js";

/** The server's name for each, the usual name, and what it is for. */
const ENCODINGS = [
  ["utf-8", "UTF-8", "Any language"],
  ["utf-8-sig", "UTF-8 with BOM", "Any language"],
  ["utf-16-le", "UTF-16 LE", "Any language"],
  ["utf-16-be", "UTF-16 BE", "Any language"],
  ["cp1252", "Windows-1252", "Western"],
  ["iso8859-1", "ISO 8859-1", "Western"],
  ["iso8859-15", "ISO 8859-15", "Western"],
  ["mac-roman", "Mac Roman", "Western"],
  ["cp437", "CP437", "DOS"],
  ["cp850", "CP850", "DOS, Western"],
  ["cp1250", "Windows-1250", "Central European"],
  ["iso8859-2", "ISO 8859-2", "Central European"],
  ["cp1251", "Windows-1251", "Cyrillic"],
  ["koi8-r", "KOI8-R", "Cyrillic"],
  ["koi8-u", "KOI8-U", "Cyrillic"],
  ["cp866", "CP866", "DOS, Cyrillic"],
  ["cp1253", "Windows-1253", "Greek"],
  ["cp1254", "Windows-1254", "Turkish"],
  ["cp1255", "Windows-1255", "Hebrew"],
  ["cp1256", "Windows-1256", "Arabic"],
  ["cp1257", "Windows-1257", "Baltic"],
  ["cp1258", "Windows-1258", "Vietnamese"],
  ["cp874", "Windows-874", "Thai"],
  ["cp932", "Shift JIS", "Japanese"],
  ["euc_jp", "EUC-JP", "Japanese"],
  ["gb18030", "GB18030", "Simplified Chinese"],
  ["cp950", "Big5", "Traditional Chinese"],
  ["cp949", "EUC-KR", "Korean"],
];

/** @param {string} title @param {string[][]} offered @param {(encoding: string) => Promise<unknown>} use */
function pick(title, offered, use) {
  const options = offered.map(([name, label, detail]) => ({
    label,
    detail,
    run: () => attempt(use(name)),
  }));
  openPicker(title, fuzzy(options));
}

/** @param {Buffer} buffer */
export const reopenWith = (buffer) =>
  pick(
    "Reopen with",
    ENCODINGS.filter(([name]) => name !== "utf-8-sig"),
    (encoding) => buffer.reopenWith(encoding),
  );

/** @param {Buffer} buffer */
export const saveWith = (buffer) =>
  pick("Save with", ENCODINGS, (encoding) => buffer.save({ encoding }));

/** @param {{buffer: Buffer}} props */
export function EncodingButton({ buffer }) {
  const { encoding, bom, guessed } = buffer.form.value;
  const key = bom && encoding === "utf-8" ? "utf-8-sig" : encoding;
  const name = ENCODINGS.find(([each]) => each === key)?.[1] ?? key.toUpperCase();
  const items = [
    { label: "Reopen with…", icon: "rotate-cw", run: () => reopenWith(buffer) },
    { label: "Save with…", icon: "save", run: () => saveWith(buffer) },
  ];
  return html`<button class="link status-item encoding" title="Change the encoding" aria-haspopup="menu"
    onClick=${(/** @type {Event} */ event) => openMenu(event, items)}>${name}${guessed && " (a guess)"}</button>`;
}
