// Node loads this first in every process of a test run. It notes which of the project's files are
// loaded, ends a process that is stuck, and supplies the clock that guarded loops look at.

const { appendFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { join } = require("node:path");
const { fileURLToPath } = require("node:url");
const { Worker } = require("node:worker_threads");

const { exchange, copy, patience, stuckAfter, neverEnds } = JSON.parse(process.env.WEBIDE_REQUEST);
const usage = process.cpuUsage.bind(process);
const secondsWorked = () => usage().user / 1e6;

function noteLoadedFiles() {
  const session = new Session();
  try {
    session.connect();
  } catch {
    return; // The process that starts the files of `node --test` has no inspector.
  }
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    const path = url.startsWith("file:///") ? fileURLToPath(url) : url;
    if (path.startsWith(copy)) appendFileSync(join(exchange, "loaded.txt"), `${path}\n`);
  });
  session.post("Debugger.enable");
  session.post("Debugger.setSkipAllPauses", { skip: true });
}

// Runs in a thread of its own, since a stuck thread can tell nobody.
function watchdog() {
  const { pulse, mark, stuckAfter, script } = require("node:worker_threads").workerData;
  let [seen, since] = [0, 0];
  setInterval(() => {
    const [beats, now] = [Atomics.load(pulse, 0), process.cpuUsage().user / 1e6];
    if (beats !== seen) [seen, since] = [beats, now];
    if (now - since < stuckAfter) return;
    require("node:fs").appendFileSync(mark, `${script}\n`);
    process.kill(process.pid, "SIGKILL");
  }, 200);
}

function watchThisThread() {
  const pulse = new Int32Array(new SharedArrayBuffer(4));
  const mark = join(exchange, "stuck.txt");
  const workerData = { pulse, mark, stuckAfter, script: process.argv[1] };
  setInterval(() => Atomics.add(pulse, 0, 1), 100).unref();
  new Worker(`(${watchdog})()`, { eval: true, env: {}, execArgv: [], workerData }).unref();
}

// Node's own runner has no limit for a test that waits for ever. Each result passes through stdout.
function endWhenSilent() {
  const timer = setTimeout(
    () => {
      appendFileSync(join(exchange, "silent.txt"), `${process.argv[1]}\n`);
      process.exit(1);
    },
    3 * patience * 1000,
  ).unref();
  const write = process.stdout.write;
  process.stdout.write = function (...parts) {
    timer.refresh();
    return write.apply(this, parts);
  };
}

// One endless loop usually hangs many tests, so those after the first get less time.
let allowed = patience;

// On `process`, which Jest copies into each test's own globals.
process.webideLoop = () => {
  let [turns, started] = [0, 0];
  return function turn() {
    if (++turns % 1024) return;
    started ||= secondsWorked();
    if (secondsWorked() - started < allowed) return;
    allowed = patience / 3;
    throw new Error(neverEnds);
  };
};

Error.stackTraceLimit = 50;
noteLoadedFiles();
watchThisThread();
if (process.env.NODE_TEST_CONTEXT && !process.env.WEBIDE_IN_TEST) {
  process.env.WEBIDE_IN_TEST = "1";
  endWhenSilent();
}
