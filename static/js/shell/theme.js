// Light or dark. The page follows the system until the user picks the other one.
import { computed, effect, signal } from "@preact/signals";
import { globalKey, remembered } from "../core/storage.js";

const query = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (query.matches ? "dark" : "light");
const system = signal(systemTheme());
const chosen = remembered(globalKey("theme"), /** @type {string | null} */ (null));

export const theme = computed(() => chosen.value ?? system.value);

export function toggleTheme() {
  const next = theme.value === "dark" ? "light" : "dark";
  chosen.value = next === system.value ? null : next;
}

query.onchange = () => (system.value = systemTheme());
effect(() => void (document.documentElement.dataset.theme = theme.value));
