import htm from "htm";
import { h } from "preact";

/** Markup templates. Whatever is interpolated stays text. */
export const html = htm.bind(h);
