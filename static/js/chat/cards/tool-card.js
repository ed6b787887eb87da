import { useSignal } from "@preact/signals";
import { TracebackFix } from "../../preview/fix-this.js";
import { CodeLines } from "../../ui/code-lines.js";
import { Icon, withCode } from "../../ui/controls.js";
import { useFollowEnd } from "../../ui/follow-end.js";
import { html } from "../../ui/html.js";

/** An icon and a verb for each tool. Any other shows under its own name. @type {Record<string, string[]>} */
const TOOLS = {
  read_file: ["file-text", "Read"],
  write_file: ["file-plus", "Write"],
  append_to_file: ["file-plus", "Append to"],
  edit_file: ["pencil", "Edit"],
  list_directory: ["folder", "List"],
  search: ["search", "Search"],
  grep: ["regex", "Search"],
  find_files: ["files", "Find"],
  move_file: ["arrow-right", "Move"],
  delete_file: ["trash-2", "Delete"],
  replace_in_files: ["replace-all", "Replace"],
  run_tests: ["play", "Run tests"],
  read_job: ["terminal", "Read job"],
  stop_job: ["circle-stop", "Stop job"],
  ask_user: ["message-square", "Ask"],
  run_command: ["terminal", "Run"],
  use_page: ["globe", "Try"],
  use_tool: ["plug", "Call"],
  propose_decision: ["book-open", "Propose"],
  write_todos: ["list-checks", "Plan"],
};
const BADGES = {
  running: ["Running", "busy"],
  failed: ["Failed", "bad"],
  denied: ["Denied", "warn"],
  cancelled: ["Cancelled", ""],
};

/** @param {{text: string, growing: boolean}} props */
export function Output({ text, growing }) {
  const { ref } = useFollowEnd(growing);
  return html`<pre class="output" ref=${ref} tabindex="0"><${CodeLines} text=${text} /></pre>`;
}

/** @param {{card: import("../../core/protocol.js").ToolCard}} props */
export function ToolCard({ card }) {
  const chosen = useSignal(/** @type {boolean | null} */ (null));
  const open = chosen.value ?? (card.state === "failed" || card.tool === "run_command");
  const [icon, verb] = Object.hasOwn(TOOLS, card.tool) ? TOOLS[card.tool] : ["wrench", card.tool];
  const badge = card.state !== "ok" && BADGES[card.state];

  return html`<article class="card tool-card" data-state=${card.state}>
    <button class="row" aria-expanded=${open} disabled=${!card.text} onClick=${() => (chosen.value = !open)}>
      <${Icon} name=${icon} />
      <span>${verb}</span>
      <code class="truncate" title=${card.subject}>${card.subject}</code>
      ${badge ? html`<span class="badge ${badge[1]}">${badge[0]}</span>` : html`<${Icon} name="check" class="good" />`}
      ${card.text && html`<${Icon} name=${open ? "chevron-down" : "chevron-right"} />`}
    </button>
    ${card.summary && html`<p class="summary">${withCode(card.summary)}</p>`}
    ${open && card.text && html`<${Output} text=${card.text} growing=${card.state === "running"} />`}
    ${card.tool === "run_command" && card.state === "failed" && html`<${TracebackFix} text=${card.text} />`}
  </article>`;
}
