import { computed } from "@preact/signals";
import { actions, bottomViews, editorExtensions } from "../core/registry.js";
import { attempt } from "../ui/attempt.js";
import { failureMarks } from "./marks.js";
import { failures, isRunning, runTests, stopTests } from "./running.js";
import { TestsPanel } from "./tests-panel.js";

bottomViews.push({
  id: "tests",
  label: "Tests",
  icon: "list-checks",
  order: 3,
  Panel: TestsPanel,
  badge: computed(() => failures.value.length),
});
editorExtensions.push(failureMarks);
actions.push(
  { label: "Run all tests", when: () => !isRunning.value, run: () => attempt(runTests()) },
  { label: "Stop the tests", when: () => isRunning.value, run: () => attempt(stopTests()) },
);
