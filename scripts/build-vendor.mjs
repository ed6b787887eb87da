// Rebuilds static/vendor and the page's import map from node_modules: `npm ci && npm run vendor`.
import { copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const OUT = "static/vendor";
const MODULES = [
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
  "@codemirror/merge",
  "@codemirror/search",
  "@codemirror/state",
  "@codemirror/view",
  "@lezer/highlight",
];
const FONTS = ["inter", "jetbrains-mono"];
const FONT_SUBSETS = ["latin", "latin-ext"];
const ICONS = `arrow-down arrow-up ban braces check chevron-down chevron-right chevrons-down-up
  circle circle-alert circle-check circle-dot circle-stop circle-x code code-xml columns-2 copy cpu
  download external-link eye file file-code file-plus file-text folder globe hash
  image info list-checks message-square monitor moon panel-left pencil play plus
  rotate-cw save search shield-alert smartphone sparkles square-pen sun terminal timer
  triangle-alert unplug wrench x`.split(/\s+/);

/** @param {string} module */
const fileName = (module) => module.replace("@", "").replace("/", "-");

/** Bundles each module, sharing common code. Returns the packages that went in. */
async function bundleModules() {
  const { metafile } = await build({
    entryPoints: MODULES.map((module) => ({ in: module, out: fileName(module) })),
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
  return Object.keys(metafile.inputs).map((input) =>
    input.replace(/^(.*node_modules\/(@[^/]+\/)?[^/]+)\/.*$/, "$1"),
  );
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
  const imports = Object.fromEntries(MODULES.map((name) => [name, `/${OUT}/${fileName(name)}.js`]));
  await writeFile("templates/import-map.json", `${JSON.stringify({ imports }, null, 2)}\n`);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
await rm(OUT, { recursive: true, force: true });
await collectLicences([
  ...(await bundleModules()),
  ...(await copyFonts()),
  ...(await buildIcons()),
]);
await writeImportMap();
