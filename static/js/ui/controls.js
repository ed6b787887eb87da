// Small controls that every panel uses.
import { html } from "./html.js";

/** @param {{name: string, class?: string}} props `name` is listed in scripts/build-vendor.mjs */
export const Icon = ({ name, class: extra = "" }) =>
  html`<span class="icon icon-${name} ${extra}"></span>`;

/** @param {{icon: string, label: string} & Record<string, unknown>} props */
export const IconButton = ({ icon, label, ...rest }) =>
  html`<button type="button" class="tool-button" title=${label} aria-label=${label} ...${rest}>
    <${Icon} name=${icon} />
  </button>`;

/** A message from the server, with what it puts in backticks set as code. @param {string} text */
export const withCode = (text) =>
  text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/** @param {{fraction: number, label: string}} props */
export function ProgressBar({ fraction, label }) {
  const percent = Math.round(Math.min(1, fraction) * 100);
  return html`<div class="bar" role="progressbar" aria-label=${label} aria-valuenow=${percent}>
    <div style=${{ width: `${percent}%` }}></div>
  </div>`;
}

/**
 * @template {string} T
 * @param {{label: string, choice: import("@preact/signals").Signal<T>, iconsOnly?: boolean,
 *   options: {value: T, icon: string, label: string}[]}} props
 */
export const Segmented = ({ label, choice, options, iconsOnly }) =>
  html`<div class="segmented" role="group" aria-label=${label}>
    ${options.map(
      (option) => html`<button
        aria-pressed=${choice.value === option.value}
        aria-label=${option.label}
        title=${option.label}
        onClick=${() => (choice.value = option.value)}
      >
        <${Icon} name=${option.icon} />${!iconsOnly && option.label}
      </button>`,
    )}
  </div>`;

/** @type {[RegExp, string, string][]} */
const FILE_ICONS = [
  [/\.(html?|xml|vue|svelte)$/i, "code-xml", "orange"],
  [/\.(css|scss|less)$/i, "hash", "violet"],
  [/\.([cm]?[jt]sx?|json)$/i, "braces", "yellow"],
  [/\.(py|rs|go|c|h|cpp|java|rb|php|sql)$/i, "file-code", "blue"],
  [/\.(sh|bat|ps1)$/i, "terminal", "green"],
  [/\.(png|jpe?g|gif|webp|svg|ico)$/i, "image", "green"],
  [/\.(md|txt|rst|csv)$/i, "file-text", "plain"],
];

/** @param {{path: string}} props */
export function FileIcon({ path }) {
  const [, name = "file", tint = "plain"] = FILE_ICONS.find(([kind]) => kind.test(path)) ?? [];
  return html`<${Icon} name=${name} class="tint-${tint}" />`;
}
