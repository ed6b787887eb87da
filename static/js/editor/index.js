import { actions } from "../core/registry.js";
import { activeBuffer } from "./tabs.js";

actions.push({ label: "Save the file", keys: "Mod-s", run: () => activeBuffer.value?.save() });
