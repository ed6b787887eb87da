// Dev servers: which addresses the preview may show, and those that jobs and terminals serve.
import { signal } from "@preact/signals";
import { get, session } from "../core/api.js";
import { jobs } from "../core/project.js";
import { onTopic } from "../core/socket.js";
import { throttle } from "../core/timing.js";

const LOOK_INTERVAL_MS = 2_000;
const LISTEN_DELAY_MS = 700; // Some servers print their address before they listen.
const ANY_ADDRESS = ["0.0.0.0", "[::]", "[::1]"];

export const servers = signal(/** @type {{address: string, job: number | null}[]} */ ([]));

/**
 * @param {string} typed a URL, `localhost:3000` or `3000`
 * @returns {string | null} null unless it is on this machine, and not webide itself
 */
export function serverAddress(typed) {
  const withHost = typed.trim().replace(/^:?(?=\d+(\/|$))/, "localhost:");
  const url = URL.parse(withHost.includes("://") ? withHost : `http://${withHost}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return null;
  if (ANY_ADDRESS.includes(url.hostname)) url.hostname = "localhost";
  const isOwn = [location.port, new URL(session.preview_url).port].includes(url.port);
  return !isOwn && ["localhost", "127.0.0.1"].includes(url.hostname) ? url.href : null;
}

async function look() {
  /** @type {typeof servers.value} */
  const found = (await get("servers").catch(() => null))?.servers ?? [];
  servers.value = found.filter(({ address }) => serverAddress(address));
}

export const lookForServers = throttle(() => setTimeout(look, LISTEN_DELAY_MS), LOOK_INTERVAL_MS);

jobs.subscribe((all) => all.length > 0 && lookForServers());
onTopic("terminals", lookForServers);
