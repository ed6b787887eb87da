// Grammars, fetched when first needed, and the one highlighter that the editor and the chat share.
import { LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { tagHighlighter, tags } from "@lezer/highlight";
import { baseName } from "../core/format.js";

/** @param {string} path */
export const languageOfFile = (path) =>
  LanguageDescription.matchFilename(languages, baseName(path));

/** @param {string} name as written after a code fence: a language or an extension */
export const languageNamed = (name) =>
  LanguageDescription.matchLanguageName(languages, name, false) ?? languageOfFile(`file.${name}`);

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.modifier], class: "code-keyword" },
  { tag: [tags.string, tags.regexp, tags.url, tags.inserted], class: "code-string" },
  {
    tag: [tags.number, tags.bool, tags.null, tags.atom, tags.unit, tags.color],
    class: "code-value",
  },
  { tag: [tags.comment, tags.meta], class: "code-comment" },
  { tag: [tags.tagName, tags.deleted], class: "code-tag" },
  { tag: [tags.attributeName, tags.typeName, tags.className], class: "code-type" },
  { tag: [tags.function(tags.variableName), tags.propertyName, tags.link], class: "code-name" },
  { tag: [tags.punctuation, tags.operator], class: "code-mark" },
  { tag: [tags.heading, tags.strong], class: "code-strong" },
  { tag: tags.emphasis, class: "code-emphasis" },
]);
