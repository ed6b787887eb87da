// The project's tests and their latest results. The server owns both.
import { computed } from "@preact/signals";
import { ask } from "../chat/outbox.js";
import { get, post } from "../core/api.js";
import { remote } from "../core/remote.js";
import { onTopic } from "../core/socket.js";
import { requireTrust } from "../core/trust.js";
import { requireSaved } from "../editor/tabs.js";
import { showBottomView } from "../shell/layout.js";
import { askToConfirm } from "../ui/forms.js";

/**
 * @typedef {{path: string, line: number}} Place
 * @typedef {{id: string, file: string, line: number}} Found
 *
 * @typedef {object} Result
 * @property {string} id
 * @property {string} file
 * @property {"passed" | "failed" | "skipped" | "unavailable"} status
 * @property {string} message
 * @property {boolean} outside whether it was run outside the sandbox
 * @property {Place | null} at the test's own line that failed
 * @property {Place | null} cause where that led in the code under test
 *
 * @typedef {{running: string[] | null, note: string, blocked: string[] | null, results: Result[]}} Standing
 */

const OUTSIDE = `They will run on a copy of the project with all your rights: your network, your
  environment variables and the project's files of secrets. What they do to a database is real.`;

export const found = remote(async () => /** @type {Found[]} */ ((await get("tests")).tests));
export const standing = remote(async () => /** @type {Standing} */ (await get("tests/results")));
export const results = computed(() => standing.value.value?.results ?? []);
export const failures = computed(() => results.value.filter(({ status }) => status === "failed"));
export const isRunning = computed(() => Boolean(standing.value.value?.running));

/** @param {{id: string, file: string}} test */
export const nameOf = ({ id, file }) => id.slice(file.length + 2).replaceAll("::", " › ") || file;

/** @param {{only: string[], outside?: boolean, allow_without_sandbox?: boolean}} order */
async function start(order) {
  await requireSaved();
  const { question } = await post("tests/run", order);
  if (!question) return showBottomView("tests");
  askToConfirm({
    title: "Run tests with no sandbox?",
    message: question,
    action: "Always allow in this folder",
    submit: () => start({ ...order, allow_without_sandbox: true }),
  });
}

/** @param {string[]} only ids or files; none for all */
export async function runTests(only = []) {
  if (await requireTrust()) await start({ only });
}

/** @param {string[]} only */
export async function runOutside(only) {
  if (!(await requireTrust())) return;
  askToConfirm({
    title: "Run these tests outside the sandbox?",
    message: OUTSIDE,
    action: "Run outside",
    submit: () => start({ only, outside: true }),
  });
}

export const stopTests = () => post("tests/stop");

/** The test goes along for reading only, so that the code is mended and not the test. @param {Result} result */
export async function fixFailure(result) {
  await requireSaved();
  /** @param {Place} place */
  const around = async (place) => ({ path: place.path, ...(await post("places/around", place)) });
  const test = result.at ? await around(result.at) : { path: result.file, lines: null };
  const evidence = `${nameOf(result)} failed:\n${result.message}`;
  const didNotLoad = result.id === result.file;
  const references = result.cause
    ? [
        { ...(await around(result.cause)), evidence },
        { ...test, supporting: true },
      ]
    : [{ ...test, evidence, supporting: !didNotLoad }];
  await ask("Fix the code so that this test passes.", references);
}

onTopic("tests", standing.refresh);
