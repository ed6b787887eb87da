// Everything that has been allowed, in every project, each with its way back.
import { useEffect } from "preact/hooks";
import { get, post } from "../core/api.js";
import { remote } from "../core/remote.js";
import { onTopic } from "../core/socket.js";
import { attempt } from "../ui/attempt.js";
import { Problem } from "../ui/forms.js";
import { html } from "../ui/html.js";

/**
 * @typedef {{key: string, kind: string, subject: string, detail: string, stands: boolean}} Allowed
 * @typedef {{id: string, path: string, open: boolean, trust: string, allowed: Allowed[]}} Project
 * @typedef {{project: Project, key: string | null, name: string, about: string[]}} Row
 */

const MCP = ["server", "tool"];
/** @type {Record<string, string>} */
const KINDS = { command: "Command", server: "Server", tool: "Tool", secret: "File of secrets" };

const projects = remote(async () => /** @type {Project[]} */ ((await get("permissions")).projects));
onTopic("permissions", () => document.querySelector(".permissions") && projects.refresh());

/** @param {Project} project @returns {Row} */
const folderRow = (project) => ({
  project,
  key: null,
  name: project.path,
  about: [project.open ? "This folder" : "", project.trust === "empty" ? "Started empty" : ""],
});

/** @param {Project} project @param {Allowed} allowed @returns {Row} */
const allowedRow = (project, { key, kind, subject, detail, stands }) => ({
  project,
  key,
  name: kind === "checks" ? "Checks without a sandbox" : subject,
  about: [
    KINDS[kind],
    detail.split("\n")[0],
    project.open ? "In this folder" : `In ${project.path}`,
    stands ? "" : "Until webide closes",
  ],
});

/** @param {Row} row */
const remove = ({ project, key }) =>
  attempt(post("permissions/remove", { project: project.id, key }).finally(projects.refresh));

/** @param {{title: string, rows: Row[], none: string}} props */
const Group = ({ title, rows, none }) =>
  html`<section class="settings permissions" aria-label=${title}>
    <h3>${title}</h3>
    ${rows.length === 0 && html`<div class="setting"><p>${none}</p></div>`}
    ${rows.map(
      (row) => html`<div class="setting" key="${row.project.id} ${row.key}">
        <code>${row.name}</code>
        <button class="button small" aria-label="Remove ${row.name}" onClick=${() => remove(row)}>Remove</button>
        <p>${row.about.filter(Boolean).join(" · ")}</p>
      </div>`,
    )}
  </section>`;

export function Permissions() {
  useEffect(() => void projects.refresh(), []);
  const all = projects.value.value ?? [];
  /** @param {boolean} mcp */
  const allowed = (mcp) =>
    all.flatMap((project) =>
      project.allowed
        .filter(({ kind }) => MCP.includes(kind) === mcp)
        .map((each) => allowedRow(project, each)),
    );
  const folders = all.filter(({ trust }) => trust !== "restricted").map(folderRow);
  return html`<${Problem} text=${projects.problem.value} />
    <${Group} title="Trusted folders" rows=${folders} none="No folder may run its own code." />
    <${Group} title="Standing approvals" rows=${allowed(false)} none="Every command asks first." />
    <${Group} title="MCP servers" rows=${allowed(true)} none="Every server asks first." />`;
}
