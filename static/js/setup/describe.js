/** @import { SetupStatus } from "./protocol.js" */

export const MODEL_STATES = {
  none: "No model yet",
  downloading: "Downloading the model",
  waiting_for_engine: "The model is waiting for the engine",
  converting: "Converting the model",
  loading: "Loading the model",
  ready: "Ready",
  failed: "The model could not be used",
};

/** The set-up in one line. @param {SetupStatus} status */
export function describeSetup({ engine, model }) {
  if (model.state === "ready") return { tone: "good", text: MODEL_STATES.ready };
  if (engine.state === "missing") return { tone: "bad", text: "The engine is missing" };
  if (model.state === "failed") return { tone: "bad", text: MODEL_STATES.failed };
  if (model.state === "waiting_for_engine") return { tone: "busy", text: "Building the engine" };
  return { tone: model.state === "none" ? "tint-plain" : "busy", text: MODEL_STATES[model.state] };
}
