// Run: the server works out the command and types it into a terminal, which is then shown.
import { get, post } from "../core/api.js";
import { baseName } from "../core/format.js";
import { requireTrust } from "../core/trust.js";
import { activeBuffer, requireSaved } from "../editor/tabs.js";
import { isPage, show } from "../preview/frames.js";
import { showBottomView, view } from "../shell/layout.js";
import { showTerminal } from "../terminal/terminals.js";
import { runTests } from "../tests/running.js";
import { attempt } from "../ui/attempt.js";
import { FileIcon, Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { fuzzy, openPicker } from "../ui/picker.js";
import { announce } from "../ui/toasts.js";

/** @typedef {{name: string, command: string, detail: string}} Script */

/** @param {string} route @param {object} what */
async function launch(route, what) {
  if (!(await requireTrust())) return;
  await requireSaved();
  const { terminal, started, tests } = await post(route, what);
  if (tests) return runTests([tests]);
  await showTerminal(terminal);
  showBottomView("terminal");
  if (!started) announce("It is still running. Ctrl+C in its terminal stops it.");
}

/** @param {string} name */
export const runScript = (name) => launch("run/script", { name });

/** @param {string} path */
export async function runFile(path) {
  if (!isPage(path)) return launch("run/file", { path });
  show(path);
  if (view.value === "code") view.value = "split";
}

async function listOptions() {
  const path = activeBuffer.value?.path;
  /** @type {{scripts: Script[], file_runs: boolean}} */
  const { scripts, file_runs } = await get("run/scripts", { path: path ?? "" });
  const options = scripts.map(({ name, command, detail }) => ({
    label: name,
    detail: detail ? `${command} (${detail})` : command,
    icon: html`<${Icon} name="play" />`,
    run: () => attempt(runScript(name)),
  }));
  if (path && (file_runs || isPage(path))) {
    const icon = html`<${FileIcon} path=${path} />`;
    const run = () => attempt(runFile(path));
    options.unshift({ label: baseName(path), detail: "the current file", icon, run });
  }
  if (options.length) return options;
  throw new Error("There is nothing to run. Open a program, or add a script to package.json.");
}

/** It opens before the list has come, so that no key is lost. */
export function chooseWhatToRun() {
  /** @type {ReturnType<typeof listOptions> | undefined} */
  let options;
  openPicker("Run", async (query) => fuzzy(await (options ??= listOptions()))(query));
}
