// Rebuilds static/vendor and the page's import map from node_modules: `npm ci && npm run vendor`.
import { copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const OUT = "static/vendor";
// Those that the page needs in order to start are in one file, which webide/web/bundler.py imports.
const LIBRARIES = [
  "preact",
  "preact/hooks",
  "@preact/signals",
  "htm",
  "marked",
  "dompurify",
  "@codemirror/autocomplete",
  "@codemirror/commands",
  "@codemirror/language",
  "@codemirror/language-data",
  "@codemirror/lint",
  "@codemirror/merge",
  "@codemirror/search",
  "@codemirror/state",
  "@codemirror/view",
  "@lezer/highlight",
  "fuzzysort",
];
const LOADED_LATER = ["@codemirror/lsp-client", "@xterm/addon-fit", "@xterm/xterm"];
const FONTS = ["inter", "jetbrains-mono"];
const FONT_SUBSETS = ["latin", "latin-ext"];
const ICONS = `alarm-clock arrow-down arrow-left arrow-right arrow-up at-sign ban
  bell bell-off book-open braces brain case-sensitive check chevron-down
  chevron-right chevrons-down-up circle circle-alert circle-check circle-dot
  circle-stop circle-x clock code code-xml columns-2 command copy cpu crosshair
  download ellipsis external-link eye file file-code file-diff file-plus file-text
  files folder folder-plus git-branch git-merge globe hash image info link
  list-checks message-square minus monitor moon panel-bottom pencil play plug plus
  redo-2 regex replace replace-all rotate-cw save search server settings
  shield-alert smartphone sparkles square-pen sun tablet terminal timer trash-2
  triangle-alert undo-2 unplug upload whole-word wrench x`.split(/\s+/);

/** @param {string} module */
const fileName = (module) => module.replace("@", "").replace("/", "-");

/** @param {import("esbuild").PluginBuild} bundler */
function provideLibraries(bundler) {
  const contents = LIBRARIES.map((name) => `export * as "${name}" from "${name}";`).join("\n");
  bundler.onResolve({ filter: /^libraries$/ }, ({ path }) => ({ path, namespace: "own" }));
  bundler.onLoad({ filter: /./, namespace: "own" }, () => ({ contents, resolveDir: "." }));
}

/** Bundles each module, sharing common code. Returns the packages that went in. */
async function bundleModules() {
  const { metafile } = await build({
    entryPoints: ["libraries", ...LOADED_LATER].map((name) => ({ in: name, out: fileName(name) })),
    plugins: [{ name: "libraries", setup: provideLibraries }],
    outdir: OUT,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none", // The full texts go into LICENSES.txt.
    metafile: true,
  });
  return Object.keys(metafile.inputs)
    .filter((input) => input.includes("node_modules"))
    .map((input) => input.replace(/^(.*node_modules\/(@[^/]+\/)?[^/]+)\/.*$/, "$1"));
}

async function copyFonts() {
  await mkdir(`${OUT}/fonts`);
  for (const font of FONTS) {
    for (const subset of FONT_SUBSETS) {
      const source = `node_modules/@fontsource-variable/${font}/files/${font}-${subset}`;
      await copyFile(`${source}-wght-normal.woff2`, `${OUT}/fonts/${font}-${subset}.woff2`);
    }
  }
  return FONTS.map((font) => `node_modules/@fontsource-variable/${font}`);
}

async function buildIcons() {
  const rules = [];
  for (const name of ICONS) {
    const file = await readFile(`node_modules/lucide-static/icons/${name}.svg`, "utf8");
    const svg = file.slice(file.indexOf("<svg")).replace(/\s+/g, " ").replaceAll('"', "'").trim();
    rules.push(`.icon-${name} { mask-image: url("data:image/svg+xml,${svg}"); }\n`);
  }
  await writeFile(`${OUT}/icons.css`, rules.join(""));
  return ["node_modules/lucide-static"];
}

/** @param {string[]} folders */
async function collectLicences(folders) {
  const entries = [];
  for (const folder of [...new Set(folders)].sort()) {
    const { name, version } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
    const file = (await readdir(folder)).sort().find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    const text = await readFile(`${folder}/${file}`, "utf8");
    entries.push(`===== ${name} ${version} =====\n\n${text.trim()}\n`);
  }
  await writeFile(`${OUT}/LICENSES.txt`, entries.join("\n"));
}

async function writeImportMap() {
  const imports = Object.fromEntries(
    LOADED_LATER.map((name) => [name, `/${OUT}/${fileName(name)}.js`]),
  );
  await writeFile("templates/import-map.json", `${JSON.stringify({ imports }, null, 2)}\n`);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
await rm(OUT, { recursive: true, force: true });
await collectLicences([
  ...(await bundleModules()),
  ...(await copyFonts()),
  ...(await buildIcons()),
]);
await copyFile("node_modules/@xterm/xterm/css/xterm.css", `${OUT}/xterm.css`);
await writeImportMap();
