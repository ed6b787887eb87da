// Below the editor: the active file's position, indentation, encoding, line ending and language.
/** @import { Buffer } from "./buffer.js" */
/** @import { MenuItem } from "../ui/menu.js" */
import { number } from "../core/format.js";
import { openPalette } from "../shell/palette.js";
import { MODIFIER } from "../shell/shortcuts.js";
import { html } from "../ui/html.js";
import { languageOfFile } from "../ui/languages.js";
import { openMenu } from "../ui/menu.js";
import { isImage } from "./displays.js";
import { EncodingButton } from "./encodings.js";

/** @param {{title: string, text: string, items: MenuItem[]}} props */
const MenuButton = ({ title, text, items }) =>
  html`<button class="link status-item" title=${title} aria-haspopup="menu"
    onClick=${(/** @type {Event} */ event) => openMenu(event, items)}>${text}</button>`;

/** @param {{buffer: Buffer}} props */
function Position({ buffer }) {
  const { line, column } = buffer.cursor.value;
  const selected = buffer.view.state.selection.ranges.reduce((sum, it) => sum + it.to - it.from, 0);
  return html`<button class="link status-item" title="Go to a line" onClick=${() => openPalette(":")}>
    Ln ${line}, Col ${column}${selected > 0 && ` (${number(selected)})`}
  </button>`;
}

/** @param {{buffer: Buffer}} props */
function Indentation({ buffer: { style, view } }) {
  const { tabs, size, tabWidth } = style.indentation.value;
  /** @param {string} label @param {boolean} isUsed @param {Parameters<typeof style.choose>[0]} chosen */
  const item = (label, isUsed, chosen) => ({
    label,
    icon: isUsed ? "check" : "circle",
    run: () => (style.choose(chosen), view.focus()),
  });
  const items = [
    ...[2, 4, 8].map((each) =>
      item(`Indent with ${each} spaces`, !tabs && each === size, { tabs: false, size: each }),
    ),
    item("Indent with tabs", tabs, { tabs: true }),
  ];
  return html`<${MenuButton} title="Change the indentation" text=${tabs ? `Tabs: ${tabWidth}` : `Spaces: ${size}`} items=${items} />`;
}

/** @param {{buffer: Buffer}} props */
function LineEnding({ buffer }) {
  const { endings } = buffer.form.value;
  const used = endings.join(" + ") || buffer.style.ending.value || "LF";
  const items = ["LF", "CRLF"].map((ending) => ({
    label: `Save with ${ending}`,
    icon: ending === used ? "check" : "circle",
    run: () => buffer.save({ ending }),
  }));
  return html`<${MenuButton} title="Change the line ending" text=${used} items=${items} />`;
}

/** @param {{buffer: Buffer}} props */
export const StatusBar = ({ buffer }) =>
  html`<footer class="editor-status">
    <span class="truncate">${buffer.path}</span>
    ${
      buffer.dirty.value &&
      html`<button class="link" title="${MODIFIER} S" onClick=${() => buffer.saveByHand()}>Save changes</button>`
    }
    ${
      buffer.loaded.value &&
      !isImage(buffer.path) &&
      html`<${Position} buffer=${buffer} /><${Indentation} buffer=${buffer} />
        <${EncodingButton} buffer=${buffer} /><${LineEnding} buffer=${buffer} />
        <span>${languageOfFile(buffer.path)?.name ?? "Plain text"}</span>`
    }
  </footer>`;
