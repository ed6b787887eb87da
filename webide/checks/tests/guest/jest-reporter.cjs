// A reporter for Jest: one line of JSON for each test, as javascript.py reads them.

const { appendFileSync } = require("node:fs");
const { join } = require("node:path");

const { exchange } = JSON.parse(process.env.WEBIDE_REQUEST);

const describe = (failure) => ({ text: failure, stack: failure });

function tell(found) {
  appendFileSync(join(exchange, "report"), `${JSON.stringify(found)}\n`);
}

module.exports = class Reporter {
  onTestResult({ path: file }, { testResults, testExecError: error }) {
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      tell({
        file,
        titles: [...ancestorTitles, title],
        status: status === "passed" || status === "failed" ? status : "skipped",
        ...describe(failureMessages[0] ?? ""),
      });
    }
    if (error) {
      // A syntax error comes after a page of advice on configuring Jest.
      const failure = (error.stack || error.message).split(/Details:.*\n/).at(-1);
      tell({ file, titles: [], status: "failed", ...describe(failure) });
    }
  }
};
