// Completion, hover and signatures. CodeMirror's client draws them. webide holds the server, which
// tabs and the agent share, so the client's transport only passes on requests, with the text.
/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { Transport } from "@codemirror/lsp-client" */
/** @import { Extension } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
import { autocompletion, completeAnyWord } from "@codemirror/autocomplete";
import { Compartment } from "@codemirror/state";
import { ViewPlugin, tooltips } from "@codemirror/view";
import { computed } from "@preact/signals";
import DOMPurify from "dompurify";
import { post } from "../core/api.js";
import { languageNamed } from "../ui/languages.js";
import { MAX_CHARACTERS, described, extensionOf, serverFor } from "./servers.js";

/** @type {Extension} */
const NOTHING = [];
const TIMEOUT_MS = 60_000; // webide answers long before, with nothing if the server is silent.
/** @type {Record<string, string[]>} */
const TRIGGERS = { html: ["<"], htm: ["<"], json: ['"'], jsonc: ['"'], css: [], scss: [] };
// Documentation is other people's text: it gets no links, pictures or forms.
const ALLOWED = {
  ALLOWED_TAGS: "p br hr pre code span em strong ul ol li blockquote".split(" "),
  ALLOWED_ATTR: ["class"],
};

/** @param {string} path */
const capabilities = (path) => ({
  completionProvider: { triggerCharacters: TRIGGERS[extensionOf(path)] ?? ["."] },
  hoverProvider: true,
  signatureHelpProvider: { triggerCharacters: ["(", ","], retriggerCharacters: [")"] },
});

/** @param {EditorView} view @param {string} path @returns {Transport} */
function transport(view, path) {
  /** @type {(message: string) => void} */
  let receive = () => {};
  /** @param {string} method @param {any} params */
  async function answer(method, { position, context }) {
    if (method === "initialize") return { capabilities: capabilities(path) };
    if (view.state.doc.length > MAX_CHARACTERS) return null;
    const asked = { method: method.replace("textDocument/", ""), position, context };
    return (await post("code/assist", { ...asked, ...described(path, view.state.doc) })).result;
  }
  return {
    subscribe: (handler) => (receive = handler),
    unsubscribe: () => {},
    async send(message) {
      const { id, method, params } = JSON.parse(message);
      if (id === undefined) return;
      receive(JSON.stringify({ id, result: await answer(method, params).catch(() => null) }));
    },
  };
}

/** @param {string} html */
function sanitizeHTML(html) {
  const box = document.createElement("div");
  box.append(DOMPurify.sanitize(html, { ...ALLOWED, RETURN_DOM_FRAGMENT: true }) ?? "");
  for (const each of box.querySelectorAll("[class]"))
    if (!/^code-\w+$/.test(each.className)) each.removeAttribute("class");
  return DOMPurify.sanitize(box, ALLOWED);
}

/** @param {EditorView} view @param {string} path @returns {Promise<Extension>} */
async function connected(view, path) {
  const lsp = await import("@codemirror/lsp-client");
  /** @param {CompletionContext} context */
  async function complete(context) {
    const found = await lsp.serverCompletionSource(context);
    return found?.options.length ? found : completeAnyWord(context);
  }
  const client = new lsp.LSPClient({
    timeout: TIMEOUT_MS,
    sanitizeHTML,
    highlightLanguage: (name) => languageNamed(name ?? "")?.support?.language ?? null,
    extensions: [
      autocompletion({ override: [complete] }),
      tooltips({ tooltipSpace: ({ dom }) => dom.getBoundingClientRect() }), // The pane clips them.
      lsp.hoverTooltips(),
      lsp.signatureHelp(),
    ],
  });
  return client.connect(transport(view, path)).plugin(path);
}

/** @param {string} path @returns {Extension} */
export function assists(path) {
  const slot = new Compartment();
  const isServed = computed(() => serverFor(path)?.state === "available");
  const follow = ViewPlugin.define((view) => ({
    destroy: isServed.subscribe(async (served) => {
      const extension = await (served ? connected(view, path) : []);
      const isCurrent = served === isServed.peek() && slot.get(view.state);
      if (isCurrent && (served || slot.get(view.state) !== NOTHING))
        view.dispatch({ effects: slot.reconfigure(extension) });
    }),
  }));
  return [slot.of(NOTHING), follow];
}
