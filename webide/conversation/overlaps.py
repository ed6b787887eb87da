"""An agent's write that overlapped the user's edit: both versions, and the user's choice."""

from collections.abc import Sequence
from typing import Literal

from webide.conversation.runner import Runner
from webide.core.errors import NotFound, WebideError
from webide.core.project_events import OverlapSettled, RivalVersions
from webide.core.record import Record
from webide.core.turns import RefusedWrite
from webide.workspace.files import Workspace
from webide.workspace.merge import Clash, Merge, merge

Choice = Literal["mine", "agent", "both"]


class ShownClash(Record):
    line: int
    mine: str
    agent: str


def clashes(runner: Runner, workspace: Workspace, id: int) -> list[ShownClash]:
    merged = _merge(workspace, _find(runner, id).versions)
    return [
        ShownClash(line=line, mine=clash.theirs, agent=clash.ours)
        for line, clash in zip(merged.clash_lines, merged.clashes, strict=True)
    ]


def settle(runner: Runner, workspace: Workspace, id: int, choices: Sequence[Choice] | None) -> None:
    """Applies the write with a choice for each clash. Without choices, none of it is applied."""
    with runner.amending():
        overlap = _find(runner, id)
        if overlap.ending:
            raise WebideError("That conflict is no longer open.")
        versions, change = overlap.versions, None
        if choices is not None:
            merged = _merge(workspace, versions)
            if len(choices) != len(merged.clashes):
                raise WebideError(f"Choose once for each of the {len(merged.clashes)} places.")
            if versions.disk or "mine" not in choices:  # Else the file stays deleted.
                text = merged.text(map(_chosen, merged.clashes, choices))
                change = workspace.write(versions.path, text, base=versions.disk, author="user")
        runner.commit(OverlapSettled(overlap=id, change=change))


def _find(runner: Runner, id: int) -> RefusedWrite:
    if id not in runner.conversation.turns.overlaps:
        raise NotFound("This conversation has no such conflict.")
    return runner.conversation.turns.overlaps[id]


def _merge(workspace: Workspace, versions: RivalVersions) -> Merge:
    base, agent, mine = (
        workspace.version_text(version) if version else ""
        for version in (versions.base, versions.proposed, versions.disk)
    )
    if versions.base and versions.disk:
        return merge(base, agent, mine)
    return Merge([Clash(base, agent + "\n", mine + "\n" if versions.disk else "")])


def _chosen(clash: Clash, choice: Choice) -> str:
    return {"mine": clash.theirs, "agent": clash.ours, "both": clash.theirs + clash.ours}[choice]
