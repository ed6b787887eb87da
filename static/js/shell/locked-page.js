import { html } from "../ui/html.js";

/** @param {{problem?: string}} props `problem` is why the page could not start, if not the token */
export const LockedPage = ({ problem }) =>
  html`<main class="locked">
    <div class="panel">
      <img src="/static/logo.svg" alt="" width="40" height="40" />
      ${
        problem
          ? html`<h1>webide could not start</h1>
              <p>${problem}</p>
              <button class="button primary" onClick=${() => location.reload()}>Try again</button>`
          : html`<h1>Open the link from your terminal</h1>
              <p>
                webide can change files and run commands, so it lets in only a browser that has its
                token. When it starts, it prints an address like this one:
              </p>
              <pre>${location.origin}/<mark>#token=…</mark></pre>
              <p>Open it once. After that, the plain address works in this browser.</p>
              <p>Lost the link? Start <code>webide</code> again and it prints the same one.</p>`
      }
    </div>
  </main>`;
