// Rebuilds the checks' parser for JSX and TypeScript: `npm ci && npm run vendor`.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const folder = dirname(createRequire(import.meta.url).resolve("@babel/parser/package.json"));
const { name, version, main } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
const licence = await readFile(join(folder, "LICENSE"), "utf8");

await build({
  entryPoints: [join(folder, main)],
  outfile: fileURLToPath(new URL("../webide/checks/vendor/babel-parser.js", import.meta.url)),
  banner: { js: `/* ${name} ${version}\n\n${licence.trim()}\n*/` },
  bundle: true,
  minify: true,
  format: "iife",
  globalName: "babel",
  target: "es2022",
});
