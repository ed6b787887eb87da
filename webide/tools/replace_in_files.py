"""Replaces a text, or a regular expression's matches, in every file that has it."""

import re
from dataclasses import dataclass

import regex
from pydantic import Field

from webide.core.errors import WebideError
from webide.core.outcome import Approval, Outcome, Revision
from webide.core.project_events import FilesRevised
from webide.files.lines import with_lf
from webide.files.pattern import Pattern, Query
from webide.files.search import Sweep
from webide.outlines.loss import what_would_vanish
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.changes import changed_lines
from webide.tools.phrases import counted, one_line
from webide.tools.syntax import Syntax
from webide.tools.truncation import head, listing
from webide.tools.words import words_in

MAX_FILES = 500
SHOWN_CHARACTERS = 20_000


class ReplaceInFiles(Arguments):
    old: str = Field(min_length=1, max_length=2_000)
    new: str = Field(max_length=2_000)
    files: str = Field(default="", max_length=2_000, description="Globs, with commas between.")
    regex: bool = False


@dataclass(frozen=True)
class _Rewrite:
    path: str
    base: str
    before: str
    after: str
    count: int


def _pattern(arguments: ReplaceInFiles) -> Pattern:
    old, new = with_lf(arguments.old), with_lf(arguments.new)
    if not arguments.regex:  # `util` is not in `utility`, nor `2` in `2.5`.
        start, end = (bool(re.match(r"\w", edge)) for edge in (old[0], old[-1]))
        before = r"(?<!\w)" * start + r"(?<!\d\.)" * old[0].isdecimal()
        after = r"(?!\w)" * end + r"(?!\.\d)" * old[-1].isdecimal()
        old = before + regex.escape(old) + after
        new = new.replace("\\", "\\\\").replace("$", "$$")
    elif re.search(r"\\[1-9g]", new.replace("\\\\", "")):
        raise WebideError("Nothing was replaced. Write a group as $1.")
    return Pattern(
        Query(text=old, regex=True, match_case=True, include=arguments.files, replacement=new)
    )


def _rewrites(arguments: ReplaceInFiles, context: ToolContext) -> tuple[list[_Rewrite], Sweep]:
    """All are worked out before any is written, so a refusal changes nothing."""
    pattern, workspace = _pattern(arguments), context.workspace
    sweep, found = Sweep(workspace, pattern, context.cancel), list[_Rewrite]()
    for path, text in sweep.texts():
        if any(pattern.matches(path, text)) and not (workspace.root / path).is_symlink():
            file = workspace.read(path)
            after, count = pattern.replaced(path, file.text)
            if loss := what_would_vanish(path, file.text, after):
                raise WebideError(f"Nothing was replaced. {loss}")
            found += [_Rewrite(path, file.hash, file.text, after, count)] * (after != file.text)
        if len(found) > MAX_FILES:
            raise WebideError(f"Nothing was replaced: over {MAX_FILES} files match. Name fewer.")
    if sweep.limit:
        raise WebideError(f"Nothing was replaced. {sweep.limit} Name fewer files.")
    if not found:
        rule = "" if arguments.regex else " Case counts, and part of a longer name is no match."
        raise WebideError(
            f'Replacing "{one_line(arguments.old, 60)}" changes no file.{rule}{sweep.left_out}'
        )
    return found, sweep


def approval(arguments: ReplaceInFiles, context: ToolContext) -> Approval | None:
    if not context.asks_first:
        return None
    rewrites, _ = _rewrites(arguments, context)
    shown = "\n".join(f"{each.path}\n{changed_lines(each.before, each.after)}" for each in rewrites)
    if len(shown) > SHOWN_CHARACTERS:
        shown = head(shown, SHOWN_CHARACTERS) + "[Review shows the rest afterwards.]"
    return Approval(kind="edit", subject=", ".join(each.path for each in rewrites), reason=shown)


def run(arguments: ReplaceInFiles, context: ToolContext) -> Outcome:
    rewrites, sweep = _rewrites(arguments, context)
    done, refusals = [], []
    for each in rewrites:
        try:
            change = context.workspace.write(each.path, each.after, base=each.base, author="agent")
        except WebideError as error:
            refusals.append(str(error))
        else:
            context.on_revised(FilesRevised(revisions=(Revision.of(change),)))
            done.append(each)
    times, files = counted(sum(each.count for each in done), "time"), counted(len(done), "file")
    summary = f'Replaced "{one_line(arguments.old, 60)}" {times} in {files}.{sweep.left_out}'
    summary += f" {counted(len(refusals), 'file')} could not be changed." * bool(refusals)
    rows = [*refusals, *(f"{each.path}: {each.count}" for each in done)]
    outcome = listing(summary, rows, "Search to see them.", context.fits)
    return outcome.model_copy(update={"status": "failed"}) if refusals else outcome


def parse(text: str) -> dict[str, object]:
    words = words_in(text)
    # Without quotes, the third word of a phrase would be taken for a glob.
    is_clear = len(words) == 2 or (len(words) > 2 and words[0].mark and words[1].mark)
    if not is_clear or words[1].is_regex:
        raise WebideError('Nothing was replaced. Write it as: replace_in_files "OLD" "NEW" GLOB')
    old, new, *globs = words
    files = ",".join(each.text for each in globs)
    return {"old": old.text, "new": new.text, "files": files, "regex": old.is_regex}


TOOL = Tool(
    "replace_in_files",
    "Replace text in all files.",
    ReplaceInFiles,
    run,
    approval,
    syntax=Syntax('"OLD" "NEW" [GLOB]', parse, hint="OLD may be a /REGEX/, with $1 in NEW."),
    order=120,
    needs="files",
    finds_files=True,
)
