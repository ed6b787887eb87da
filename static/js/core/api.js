// The HTTP side of the server, and the token that opens it.
/** @import { Entry, PromptSection } from "./protocol.js" */
import { signal } from "@preact/signals";

const TOKEN_KEY = "webide:v1:token";
const TICKET_PREFIX = "once.";

/** @typedef {{name: string, root: string, key: string, preview_url: string}} Session */
/** @typedef {{text: string, hash: string, encoding: string}} FileContent */

let token = "";
/** A browser cannot put a header on a socket, so there the token is a subprotocol. */
export const socketProtocols = () => ["webide", token];
/** Set once, before anything that reads it is loaded. */
export const session = /** @type {Session} */ ({});
/** True once the server has refused the token. */
export const locked = signal(false);

class ApiError extends Error {
  /** @param {number} status 0 when the server was not reached. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {number} status */
export const hasStatus = (error, status) => error instanceof ApiError && error.status === status;

/** @param {string} url @param {RequestInit} [options] */
export const request = async (url, options) => (await fetchOk(url, options)).json();

/** A file's bytes, or a folder as a ZIP archive. @param {string} path */
export const readBytes = async (path) =>
  (await fetchOk(`/api/download?${new URLSearchParams({ path })}`)).blob();

/** @param {string} url @param {RequestInit} [options] */
async function fetchOk(url, options) {
  const headers = {
    Authorization: `Bearer ${token}`,
    "Content-Type": "application/json",
    "X-Project": session.preview_url,
  };
  const response = await fetch(url, { ...options, headers, cache: "no-store" }).catch(() => {
    throw new ApiError(0, "webide is not answering. Is it still running?");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error?.message ?? response.statusText);
}

/** @param {string} route under /api @param {Record<string, string>} [query] @param {AbortSignal} [signal] */
export const get = (route, query = {}, signal) =>
  request(`/api/${route}?${new URLSearchParams(query)}`, { signal });

/** @param {string} route under /api @param {unknown} [body] @param {AbortSignal} [signal] */
export const post = (route, body = {}, signal) =>
  request(`/api/${route}`, { method: "POST", body: JSON.stringify(body), signal });

/** The link that webide opens holds a ticket. It works once, so its token is kept at once. @param {string} code */
async function redeem(code) {
  const response = await fetch("/api/ticket", { method: "POST", body: JSON.stringify({ code }) });
  if (response.ok) localStorage.setItem(TOKEN_KEY, (await response.json()).token);
}

/** Tries the address's token, then the remembered one, so that a stale link locks nobody out. */
export async function signIn() {
  const offered = new URLSearchParams(location.hash.slice(1)).get("token");
  if (offered !== null) history.replaceState(null, "", location.pathname + location.search);
  const isTicket = offered?.startsWith(TICKET_PREFIX);
  if (offered && isTicket) await redeem(offered);
  for (const candidate of [isTicket ? null : offered, localStorage.getItem(TOKEN_KEY)]) {
    if (!candidate || !/^[!-~]+$/.test(candidate)) continue; // Not fit for a header.
    token = candidate;
    try {
      Object.assign(session, await request("/api/session"));
      localStorage.setItem(TOKEN_KEY, token);
      return true;
    } catch (error) {
      if (!hasStatus(error, 401) && !hasStatus(error, 403)) throw error;
    }
  }
  return false;
}

/** Whether the server at this address still serves the project that the page was loaded for. */
export async function servesSameSession() {
  try {
    const current = await request("/api/session");
    return current.key === session.key && current.preview_url === session.preview_url;
  } catch (error) {
    if (hasStatus(error, 401) || hasStatus(error, 403)) locked.value = true;
    throw error;
  }
}

/** @param {string} path @returns {Promise<Entry[]>} */
export const listFolder = async (path) =>
  (await request(`/api/tree?${new URLSearchParams({ path })}`)).entries;

/** @param {string} path @returns {Promise<FileContent | null>} null when there is no such file */
export const readFile = (path) =>
  request(`/api/file?${new URLSearchParams({ path })}`).catch((error) => {
    if (hasStatus(error, 404)) return null;
    throw error;
  });

/**
 * Merges with what has changed since version `base` (null: no file), or fails with status 409.
 * @param {string} path @param {string} text @param {string | null} base
 * @returns {Promise<{path: string, hash: string, merged: boolean}>}
 */
export const writeFile = (path, text, base) =>
  request("/api/file", { method: "PUT", body: JSON.stringify({ path, text, base }) });

/** @param {string} hash @returns {Promise<string>} */
export const readVersion = async (hash) => (await request(`/api/version/${hash}`)).text;

/** @param {string} conversation @returns {Promise<PromptSection[]>} */
export const readContext = async (conversation) =>
  (await request(`/api/context/${encodeURIComponent(conversation)}`)).sections;
