import { render } from "preact";
import { locked, signIn } from "./core/api.js";
import { messageOf } from "./core/format.js";
import { LockedPage } from "./shell/locked-page.js";
import "./shell/theme.js";
import { html } from "./ui/html.js";

// Pasting the printed address into this tab changes only the fragment, which loads nothing.
addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());

try {
  if (await signIn()) {
    // Loaded only now, because its modules key what they remember by the project.
    const { Workbench, start } = await import("./shell/workbench.js");
    const App = () => html`<${locked.value ? LockedPage : Workbench} />`;
    render(html`<${App} />`, document.body);
    await start();
  } else {
    render(html`<${LockedPage} />`, document.body);
  }
} catch (error) {
  render(html`<${LockedPage} problem=${messageOf(error)} />`, document.body);
  throw error;
}
