/** @import { Buffer } from "./buffer.js" */
import { actions, editorBanners, welcomeParts } from "../core/registry.js";
import { MODIFIER, keyNames } from "../shell/shortcuts.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { languageOfFile } from "../ui/languages.js";
import { Banners } from "./banners.js";
import { askToCreateFile } from "./create-file.js";
import { Display, canRender, isImage, rendered, toggleRendered } from "./displays.js";
import { EncodingButton } from "./encodings.js";
import { TabBar } from "./tab-bar.js";
import { activeBuffer, activePane } from "./tabs.js";
import { DraftView, FileView } from "./views.js";

const Welcome = () =>
  html`<div class="placeholder">
    <img src="/static/logo.svg" alt="" width="48" height="48" />
    <h2>Nothing is open</h2>
    <p>Files appear here as the agent writes them, and you can edit them at any time.</p>
    <button class="button" onClick=${() => askToCreateFile({ title: "New file" })}>
      <${Icon} name="file-plus" />Create a file
    </button>
    ${welcomeParts.map((Part) => html`<${Part} />`)}
    <dl class="shortcuts">
      ${actions
        .filter(({ keys }) => keys)
        .slice(0, 6)
        .map(
          ({ keys, label }) => html`<dt>${label}</dt>
          <dd>${keyNames(keys ?? "").map((key) => html`<kbd>${key}</kbd>`)}</dd>`,
        )}
    </dl>
  </div>`;

/** @param {{buffer: Buffer}} props */
function Body({ buffer }) {
  const draft = buffer.showsDraft.value && buffer.draft.value;
  if (draft) return html`<${DraftView} path=${buffer.path} text=${draft.text} />`;
  if (isImage(buffer.path) || (buffer.loaded.value && rendered.value.includes(buffer.path)))
    return html`<${Display} buffer=${buffer} />`;
  if (buffer.loaded.value) return html`<${FileView} buffer=${buffer} />`;
  return html`<div class="placeholder">
    ${
      buffer.error.value &&
      html`<${Icon} name="file" />
        <h2>This file cannot be shown</h2>
        <p role="alert">${buffer.error.value}</p>`
    }
  </div>`;
}

/** @param {{buffer: Buffer}} props */
function StatusLine({ buffer }) {
  const { line, column } = buffer.cursor.value;
  return html`<footer class="editor-status">
    <span class="truncate">${buffer.path}</span>
    ${
      buffer.dirty.value &&
      html`<button class="link" title="${MODIFIER} S" onClick=${() => buffer.save()}>Save changes</button>`
    }
    ${
      canRender(buffer.path) &&
      html`<button class="link" onClick=${() => toggleRendered(buffer.path)}>
        ${rendered.value.includes(buffer.path) ? "Show the source" : "Show as it reads"}
      </button>`
    }
    <span>Ln ${line}, Col ${column}</span>
    ${!isImage(buffer.path) && html`<${EncodingButton} buffer=${buffer} />`}
    <span>${languageOfFile(buffer.path)?.name ?? "Plain text"}</span>
  </footer>`;
}

export function EditorPanel() {
  const buffer = activeBuffer.value;
  const pane = activePane.value;
  if (pane) {
    return html`<section class="panel editor" aria-label="Editor">
      <${TabBar} />
      <div class="tab-panel" role="tabpanel" aria-label=${pane.title} key=${pane.id}><${pane.Content} /></div>
    </section>`;
  }
  return html`<section class="panel editor" aria-label="Editor">
    ${
      buffer
        ? html`<${TabBar} />
            <div class="tab-panel" role="tabpanel" aria-label=${buffer.path} key=${buffer.path}>
              <${Banners} buffer=${buffer} />
              ${editorBanners.map((Banner) => html`<${Banner} path=${buffer.path} />`)}
              <${Body} buffer=${buffer} />
            </div>
            <${StatusLine} buffer=${buffer} />`
        : html`<${Welcome} />`
    }
  </section>`;
}
