// A reporter for `node --test`: one line of JSON for each test, as javascript.py reads them.

import { inspect } from "node:util";

const show = (value) => inspect(value, { breakLength: Infinity, depth: 4, compact: true });

function describe(error) {
  const cause = error.cause ?? error;
  const compared = cause.generatedMessage && /equal|^==$/i.test(cause.operator ?? "");
  const words = compared ? cause.message.split("\n")[0] : cause.message;
  const values = compared && !cause.operator.startsWith("not");
  return {
    text: words === undefined ? show(cause) : `${cause.name}: ${words}`,
    stack: cause.stack ?? "",
    ...(values && { expected: show(cause.expected), actual: show(cause.actual) }),
  };
}

function statusOf(type, { skip, todo, details }) {
  if (skip || todo) return "skipped";
  if (type === "test:pass") return "passed";
  return details.error.failureType === "cancelledByParent" ? "cancelled" : "failed";
}

export default async function* report(events) {
  const titles = [];
  const printed = new Map();
  for await (const { type, data } of events) {
    if (type === "test:stderr") {
      printed.set(data.file, ((printed.get(data.file) ?? "") + data.message).slice(-20_000));
    }
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error, type: kind } = data.details;
    if (error?.failureType === "subtestsFailed" || (kind === "suite" && !error)) continue;
    const isFile = data.nesting === 0 && data.file?.endsWith(data.name) && (data.line ?? 1) === 1;
    const output = [...printed].find(([file]) => data.file?.endsWith(file))?.[1] ?? "";
    yield (
      JSON.stringify({
        file: data.file ?? data.name,
        line: isFile ? 0 : data.line,
        titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name],
        status: statusOf(type, data),
        ...(error && (isFile ? { text: output, stack: output } : describe(error))),
      }) + "\n"
    );
  }
}
