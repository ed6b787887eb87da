// Colour arithmetic, as WCAG 2 defines it.

/** @typedef {[number, number, number, number]} Color Red, green, blue to 255; alpha to 1. */

const COLOR = /\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;
const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, Color>} */
const parsed = new Map();

/**
 * Paints it, so that the browser converts from whichever colour space it is in.
 * @param {string} css
 * @returns {Color}
 */
export function parse(css) {
  const known = parsed.get(css);
  if (known) return known;
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  parsed.set(css, [red, green, blue, alpha / 255]);
  return parse(css);
}

/**
 * The colours that each gradient passes through, bottom layer first: its stops and midpoints.
 * @param {string} backgroundImage
 */
export function gradients(backgroundImage) {
  const layers = backgroundImage.split("gradient(").slice(1).reverse();
  return layers.map((layer) => {
    const stops = (layer.match(COLOR) ?? []).map(parse);
    return stops.flatMap((stop, index) => {
      const next = stops[index + 1];
      return next?.[3] === stop[3] ? [stop, mix(stop, next, 0.5)] : [stop];
    });
  });
}

/**
 * @param {Color} top
 * @param {Color} bottom
 * @param {number} share How much of `top` there is.
 * @returns {Color}
 */
export function mix(top, bottom, share) {
  const channel = (/** @type {0 | 1 | 2} */ i) => top[i] * share + bottom[i] * (1 - share);
  return [channel(0), channel(1), channel(2), bottom[3]];
}

/**
 * @param {Color} a
 * @param {Color} b
 */
export function contrast(a, b) {
  const [x, y] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(x / y, y / x);
}

/** @param {Color} color */
function luminance([red, green, blue]) {
  const linear = (/** @type {number} */ value) =>
    value <= 10.31 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** @param {Color} color */
export function hex(color) {
  const pairs = color.slice(0, 3).map((value) => Math.round(value).toString(16).padStart(2, "0"));
  return `#${pairs.join("")}`;
}
