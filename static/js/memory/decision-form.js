import { signal } from "@preact/signals";
import { post } from "../core/api.js";
import { openDialog } from "../ui/dialog.js";
import { DialogForm, Field } from "../ui/forms.js";
import { html } from "../ui/html.js";

/** @typedef {{id: string, question: string, answer: string, tags: string[], files: string[], standing: boolean}} Decision */

/** @param {string} text */
const listed = (text) =>
  text
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);

/** @param {string} title @param {Partial<Decision>} from @param {{edits?: string, base?: Decision, supersedes?: string}} [relation] */
export function askForDecision(title, from, relation) {
  const [question, answer, files, tags] = [
    from.question,
    from.answer,
    from.files?.join(", "),
    from.tags?.join(", "),
  ].map((text) => signal(text ?? ""));
  const submit = () =>
    post("decisions", {
      question: question.value,
      answer: answer.value,
      files: listed(files.value),
      tags: listed(tags.value),
      ...relation,
    });
  openDialog(
    title,
    (close) => html`<${DialogForm} action="Save" ...${{ submit, close }}>
      <${Field} label="Question" text=${question} placeholder="How are prices stored?" autofocus required />
      <${Field} label="Answer, with its reason" text=${answer} rows=${5} required />
      <${Field} label="Files that it governs" text=${files} placeholder="billing/**, cart.py" />
      <${Field} label="Tags" text=${tags} placeholder="money, storage" />
    <//>`,
  );
}
