"""A page that does not work keeps its markup, and gets another script. That is a third the cost."""

from textwrap import dedent, indent

from webide.agent.tasks.task import Candidate, Source
from webide.agent.tasks.writing import Brief
from webide.context.passages import fence_for
from webide.workspace.elements import find_elements, source_of

SCRIPT_SHARE = 3  # Of the most for one attempt.


def rescript(
    brief: Brief, source: Source, page: Candidate, temperature: float, is_afresh: bool
) -> Candidate | None:
    """It corrects the old script, unless `is_afresh`. None without a body that fits."""
    run, text = brief.run, _without_scripts(page.text, brief.run.paths)
    body = next((each for each in find_elements(text) if each.tag == "body"), None)
    if not body:
        return None
    lines = text[body.content_start : body.content_end].split("\n")
    markup = "\n".join(filter(None, map(str.strip, lines)))
    if not run.budget.within(run.budget.window // 3)(markup):
        return None
    old = "" if is_afresh else _script_of(page.text)
    old = old if run.budget.within(run.budget.window // 6)(old) else ""
    values = {"markup": markup, "script": old, "advice": page.verdict.advice}
    fence = fence_for(markup + old)
    prompt = brief.prompt("script", source.path, values, fence=fence, written_in="javascript")
    above = text[: body.content_end].rstrip() + "\n  <script>\n"
    tokens = run.settings.part_tokens // SCRIPT_SHARE
    script, is_complete = brief.write(source, prompt, tokens, temperature, above=above)
    whole = f"{above}{indent(script, '    ')}  </script>\n{text[body.content_end :]}"
    answer = page.written + script, is_complete
    return brief.candidate(source, whole, "Wrote the page's script again", answer)


def _script_of(page: str) -> str:
    text, scripts = source_of(page), (each for each in find_elements(page) if each.tag == "script")
    return "\n".join(dedent(text[s.content_start : s.content_end]) for s in scripts).strip()


def _without_scripts(page: str, paths: list[str]) -> str:
    """A library stays, and so does a script of the project's."""
    text = source_of(page)
    for each in reversed(find_elements(page)):
        address = each.attributes.get("src") or ""
        exists = address and any(path.endswith(address.rpartition("/")[2]) for path in paths)
        if each.tag == "script" and not (exists or "//" in address):
            text = text[: each.start].rstrip(" \t") + text[each.end :].removeprefix("\n")
    return text
