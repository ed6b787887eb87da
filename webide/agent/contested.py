"""A write that was refused for overlapping the user's edit may not win by being tried again."""

from collections.abc import Mapping
from contextlib import suppress

from webide.agent.run import Run
from webide.core.errors import WebideError
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import Approval
from webide.tools.phrases import one_line
from webide.workspace.edits import apply_edit


def question_about(run: Run, step: Step, arguments: Mapping[str, object]) -> Approval | None:
    call = step.call
    earlier = (each for each in run.history.since_request if isinstance(each, Step))
    refused = [
        each.call.base
        for each in earlier
        if each.call.tool in FILE_TOOLS and each.call.subject == call.subject
        if each.outcome and each.outcome.status == "failed" and each.call.base
    ]
    if not (refused and call.base) or call.tool not in ("write_file", "edit_file"):
        return None
    before, now = map(run.workspace.version_text, (refused[0], call.base))
    after = str(arguments.get("content", now))
    if not call.replaces_file:
        with suppress(WebideError):
            after = apply_edit(call.subject, now, str(arguments["old"]), str(arguments["new"])).text
    kept = {"", *map(str.strip, before.splitlines() + after.splitlines())}
    if not (lost := [line.strip() for line in now.splitlines() if line.strip() not in kept]):
        return None
    reason = f"It would replace what was changed meanwhile: {one_line(' '.join(lost), 200)}"
    return Approval(kind="overwrite", subject=call.subject, reason=reason)
