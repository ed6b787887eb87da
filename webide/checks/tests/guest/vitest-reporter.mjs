// A reporter for Vitest: one line of JSON for each test, as javascript.py reads them.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

const STATUSES = { pass: "passed", fail: "failed" };

const oneLine = (value) => (value === "undefined" ? value : value?.replace(/\s*\n\s*/g, " "));

function describe(error) {
  const frames = error.stacks?.map(({ file, line }) => `    at ${file}:${line}:1`).join("\n");
  const place = error.loc?.line ? `    at ${error.loc.file ?? error.id}:${error.loc.line}:1` : "";
  const compared = error.expected !== error.actual;
  return {
    text: `${error.name ?? "Error"}: ${error.message}`,
    stack: place || frames || error.stack || "",
    ...(compared && { expected: oneLine(error.expected), actual: oneLine(error.actual) }),
  };
}

function* cases(task, file, titles) {
  const [error] = task.result?.errors ?? [];
  const isLeftOut = task.mode === "skip" || task.mode === "todo" || task.result?.state === "skip";
  if (error || !task.tasks) {
    const status = STATUSES[task.result?.state] ?? (isLeftOut ? "skipped" : "cancelled");
    yield { file, titles, status, ...(error && describe(error)) };
  }
  for (const child of task.tasks ?? []) yield* cases(child, file, [...titles, child.name]);
}

export default class Reporter {
  // Vitest 3 and later.
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    );
  }

  onFinished(files = [], errors = []) {
    const found = files.flatMap((file) => [...cases(file, file.filepath, [])]);
    for (const error of errors.filter((each) => each.VITEST_TEST_PATH)) {
      found.push({
        file: error.VITEST_TEST_PATH,
        titles: [],
        status: "failed",
        ...describe(error),
      });
    }
    const { exchange } = JSON.parse(process.env.WEBIDE_REQUEST);
    writeFileSync(join(exchange, "report"), found.map((each) => JSON.stringify(each)).join("\n"));
  }
}
