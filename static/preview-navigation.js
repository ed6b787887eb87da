// The part of the preview's bridge that tells the IDE's address bar where the page is.
// It is served in one scope with preview-bridge.js.
/* exported shareAddress */

/**
 * @param {(message: object) => void} post
 * @param {string} page the file that was served, which a router's moves do not change
 * @param {(url: string) => string} projectPath
 */
function shareAddress(post, page, projectPath) {
  const { navigation, open } = window; // Taken now, because pages define globals with these names.
  /** @param {string} url */
  const addressOf = (url) => url.slice(location.origin.length);
  /** @param {string} type @param {string | undefined} how */
  const tell = (type, how) => post({ type, how, path: page, at: addressOf(location.href) });

  tell("started", navigation?.activation?.navigationType);
  navigation?.addEventListener("currententrychange", (event) => {
    if (event.navigationType) tell("moved", event.navigationType);
  });
  navigation?.addEventListener("navigate", (event) => {
    const { url, sameDocument } = event.destination;
    if (sameDocument || event.downloadRequest !== null) return;
    if (url.startsWith(`${location.origin}/`)) {
      // A picture or a text file gets no bridge, and cannot say where it is.
      post({ type: "leaving", path: projectPath(url), at: addressOf(url) });
    } else if (/^https?:/.test(url) && event.cancelable && !event.formData) {
      event.preventDefault(); // The IDE frames no outside site.
      open(url, "_blank", "noopener");
    }
  });
}
