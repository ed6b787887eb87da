// The model's Markdown as page content. Its raw HTML shows as text, and its images as links.
/** @import { ComponentChild } from "preact" */
import DOMPurify from "dompurify";
import { Marked } from "marked";
import { h } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { openFile } from "../editor/tabs.js";
import { html } from "../ui/html.js";
import { CodeBlock } from "./code-block.js";

const ALLOWED = {
  ALLOWED_TAGS:
    "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul".split(
      " ",
    ),
  ALLOWED_ATTR: ["href", "title", "start", "align", "class"],
};

const marked = new Marked({
  breaks: true,
  // With no HTML tokens at all, tags are ordinary text, which marked escapes.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image(token) {
      return this.link({
        ...token,
        type: "link",
        tokens: [{ type: "text", raw: "", text: token.text || token.href }],
      });
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

/** Web addresses open in a new tab; anything else names a file. @param {string | undefined} href */
function linkBehaviour(href) {
  if (!href || URL.canParse(href)) return { target: "_blank", rel: "noopener noreferrer" };
  /** @param {Event} event */
  const onClick = (event) => {
    event.preventDefault();
    const path = decodeURIComponent(href.replace(/^\.?\/|#.*/g, ""));
    if (path) openFile(path);
  };
  return { onClick };
}

/** Preact keeps the DOM of a growing block, so its buttons stay clickable. @param {Node} node @param {boolean} growing @returns {ComponentChild} */
function toVirtual(node, growing) {
  if (!(node instanceof Element)) return node.textContent;
  if (node.localName === "pre") {
    const name = node.firstElementChild?.className.replace("language-", "") ?? "";
    return h(CodeBlock, { text: node.textContent ?? "", name, growing });
  }
  const props = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  if (node.localName === "a") Object.assign(props, linkBehaviour(props.href));
  return h(
    node.localName,
    props,
    ...[...node.childNodes].map((child) => toVirtual(child, growing)),
  );
}

/** @param {{token: import("marked").Token, growing: boolean}} props */
function Block({ token, growing }) {
  return useMemo(() => {
    const clean = DOMPurify.sanitize(marked.parser([token]), {
      ...ALLOWED,
      RETURN_DOM_FRAGMENT: true,
    });
    return [...(clean?.childNodes ?? [])].map((node) => toVirtual(node, growing));
  }, [token, growing]);
}

/** While it grows, only the last blocks are parsed again. @param {{text: string, growing: boolean}} props */
export function Markdown({ text, growing }) {
  const settled = useRef({ source: "", tokens: /** @type {import("marked").Token[]} */ ([]) });
  const tokens = useMemo(() => {
    const source = text.replace(/\r\n?/g, "\n"); // As marked does, so that its offsets hold.
    if (!growing || !source.startsWith(settled.current.source))
      settled.current = { source: "", tokens: [] };
    const before = settled.current;
    const fresh = marked.lexer(source.slice(before.source.length));
    // New text can still join the last block to the one before the blank line.
    const final = fresh.slice(0, -3);
    settled.current = {
      source: before.source + final.map(({ raw }) => raw).join(""),
      tokens: [...before.tokens, ...final],
    };
    return [...before.tokens, ...fresh];
  }, [text, growing]);

  return html`<div class="markdown">
    ${tokens.map((token, index) => h(Block, { token, growing: growing && index === tokens.length - 1 }))}
  </div>`;
}
