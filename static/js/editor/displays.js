// Images, and Markdown as it reads.

/** @import { Buffer } from "./buffer.js" */
import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Markdown } from "../chat/markdown.js";
import { readBytes } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { onNotice } from "../core/socket.js";
import { Problem } from "../ui/forms.js";
import { html } from "../ui/html.js";

/** The files that are shown as they read, not as source. */
export const rendered = signal(/** @type {string[]} */ ([]));
const lastChange = signal(/** @type {string[]} */ ([]));
onNotice("files_changed", ({ paths }) => (lastChange.value = paths));

/** @param {string} path */
export const isImage = (path) => /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i.test(path);
/** @param {string} path */
export const canRender = (path) => /\.(md|markdown|svg)$/i.test(path);

/** @param {string} path */
export function toggleRendered(path) {
  const others = rendered.value.filter((each) => each !== path);
  rendered.value = others.length < rendered.value.length ? others : [...others, path];
}

/** @param {{path: string}} props */
function ImageView({ path }) {
  const source = useSignal("");
  const caption = useSignal("");
  const problem = useSignal("");
  const changed = lastChange.value.includes(path) && lastChange.value;
  useEffect(() => {
    readBytes(path).then(
      (blob) => (source.value = URL.createObjectURL(blob)),
      (error) => (problem.value = messageOf(error)),
    );
    return () => URL.revokeObjectURL(source.value);
  }, [path, changed]);
  /** @param {{currentTarget: HTMLImageElement}} event */
  function onLoad({ currentTarget: image }) {
    [caption.value, problem.value] = [`${image.naturalWidth} × ${image.naturalHeight}`, ""];
  }
  const onError = () => (problem.value = `${path} is not an image that this browser can show.`);
  return html`<figure class="image-view">
    ${source.value && html`<img src=${source.value} alt=${path} ...${{ onLoad, onError }} />`}
    <figcaption>${caption.value}</figcaption>
    <${Problem} text=${problem.value} />
  </figure>`;
}

/** @param {{buffer: Buffer}} props */
export function Display({ buffer }) {
  const { path, base, view } = buffer;
  if (isImage(path)) return html`<${ImageView} path=${path} />`;
  const text = base.value && view.state.doc.toString();
  // In an image element, and from a data address, an SVG's scripts can never run as the IDE.
  return /\.svg$/i.test(path)
    ? html`<figure class="image-view"><img src="data:image/svg+xml,${encodeURIComponent(text)}" alt=${path} /></figure>`
    : html`<article class="markdown-view" tabindex="0" aria-label="${path}, as it reads"><${Markdown} text=${text} growing=${false} /></article>`;
}
