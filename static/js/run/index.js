import { actions, welcomeParts } from "../core/registry.js";
import { activeBuffer } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { chooseWhatToRun, runFile } from "./launching.js";
import { Starters } from "./starters.js";

const runCurrent = async () =>
  activeBuffer.value ? runFile(activeBuffer.value.path) : chooseWhatToRun();

welcomeParts.push(Starters);
actions.push(
  { label: "Run the current file", keys: "Alt-r", run: () => attempt(runCurrent()) },
  { label: "Run a script", keys: "Alt-Shift-r", run: chooseWhatToRun },
);
