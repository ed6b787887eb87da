"""Samples the head of the next action, under a grammar of what can be done now."""

from collections.abc import Sequence

from webide.agent.run import Doing, Run
from webide.core.backend import Prompt
from webide.core.call_syntax import EDIT_OPEN, REPLY_HEAD, Head
from webide.core.grammar import literal, one_of

# Past this many files, paths are free text instead of a choice among the real ones.
MAX_OFFERED_PATHS = 2_000
MAX_HEAD_TOKENS = 400


def choose_action(run: Run, prompt: Prompt, *, only_reply: bool = False) -> Head:
    paths = run.workspace.walk(MAX_OFFERED_PATHS + 1)
    grammar = f"root ::= {literal(REPLY_HEAD)}" if only_reply else head_grammar(paths)
    head = Head("")

    def on_text(text: str) -> bool:
        nonlocal head
        head = Head(head.text + text)
        return head.is_complete

    completion = run.generate(
        prompt,
        Doing("thinking", "Choosing the next step"),
        on_text,
        max_tokens=MAX_HEAD_TOKENS,
        temperature=0.0,
        grammar=grammar,
    )
    return Head(head.text, cut=completion.reason in ("limit", "window"))


def head_grammar(paths: Sequence[str]) -> str:
    actions = [
        literal(REPLY_HEAD),
        '"write_file " new-path "\\n" fence',
        '"run_command " line',
        '"write_todos\\n"',
    ]
    if paths:
        actions += [
            f'"edit_file " path "\\n" {literal(EDIT_OPEN)}',
            '"append_to_file " path "\\n" fence',
            '"read_file " path (" start_line " number (" end_line " number)?)?',
            '"search " line',
            '"list_directory " line',
        ]
    listed = [path for path in paths if path.isprintable()]
    known = one_of(listed) if 0 < len(listed) <= MAX_OFFERED_PATHS else "name"
    return "\n".join(
        [
            f"root ::= {' | '.join(actions)}",
            f"path ::= {known}",
            "new-path ::= path | name",
            r"""name ::= [^\x00-\x20"'`<>|:*?\\/~] [^\x00-\x20"'`<>|:*?\\]{0,120}""",
            'fence ::= "```" "`"{0,3} [a-zA-Z0-9+#-]{0,16} "\\n"',
            r"line ::= [^\x00-\x20`] [^\r\n]*",
            "number ::= [1-9] [0-9]{0,6}",
        ]
    )
