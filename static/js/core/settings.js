// The current settings, by their names in webide/settings.
import { signal } from "@preact/signals";
import { get } from "./api.js";
import { onTopic } from "./socket.js";

export const settings = signal(/** @type {Record<string, any>} */ ({}));

// Without an answer the socket drops too, and its return asks again.
onTopic("settings", () =>
  get("settings").then(
    (answer) => (settings.value = answer.values),
    () => {},
  ),
);
