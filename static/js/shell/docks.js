// The registered views: a rail and a pane at the side, and a tabbed panel below the editor.
/** @import { View } from "../core/registry.js" */
import { actions, bottomViews, sideViews } from "../core/registry.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import "./features.js";
import {
  bottomShown,
  bottomView,
  showBottomView,
  showSideView,
  sideView,
  treeShown,
} from "./layout.js";

/** @param {View[]} views @param {(id: string) => void} show */
function offer(views, show) {
  views.sort((a, b) => a.order - b.order);
  for (const { id, label, keys } of views)
    actions.push({ label: `Show ${label}`, keys, run: () => show(id) });
}

actions.push(
  {
    label: "Show or hide the side panel",
    keys: "Mod-b",
    run: () => (treeShown.value = !treeShown.value),
  },
  {
    label: "Show or hide the bottom panel",
    keys: "Mod-j",
    run: () => (bottomShown.value = !bottomShown.value),
  },
);
offer(sideViews, showSideView);
offer(bottomViews, showBottomView);

/** @param {View[]} views @param {string} id */
const chosen = (views, id) => views.find((view) => view.id === id) ?? views.at(0);

/** @param {{view: View}} props */
const Count = ({ view }) =>
  Boolean(view.badge?.value) && html`<span class="count">${view.badge?.value}</span>`;

export function Rail() {
  const open = treeShown.value && chosen(sideViews, sideView.value);
  return html`<nav class="rail" aria-label="Panels">
    ${sideViews.map(
      (view) => html`<button
        class="tool-button"
        title=${view.label}
        aria-label=${view.badge?.value ? `${view.label}, ${view.badge.value}` : view.label}
        aria-pressed=${view === open}
        onClick=${() => (view === open ? (treeShown.value = false) : showSideView(view.id))}
      >
        <${Icon} name=${view.icon} /><${Count} view=${view} />
      </button>`,
    )}
  </nav>`;
}

export function SidePane() {
  const view = chosen(sideViews, sideView.value);
  return html`<div class="side-pane">${view && html`<${view.Panel} />`}</div>`;
}

export function BottomPanel() {
  const open = chosen(bottomViews, bottomView.value);
  return html`<section class="panel bottom-panel" aria-label="Bottom panel">
    <header class="panel-header">
      ${bottomViews.map(
        (
          view,
        ) => html`<button class="quiet" aria-pressed=${view === open} onClick=${() => showBottomView(view.id)}>
          <${Icon} name=${view.icon} />${view.label}<${Count} view=${view} />
        </button>`,
      )}
      <${IconButton} icon="x" label="Hide the bottom panel" onClick=${() => (bottomShown.value = false)} />
    </header>
    ${open && html`<${open.Panel} />`}
  </section>`;
}
