"""Samples a small model's next action, under a grammar of what can be done now."""

from collections.abc import Sequence
from dataclasses import replace

from webide.agent import modes
from webide.agent.mcp_tools import offered
from webide.agent.run import Doing, Run
from webide.core.backend import Prompt
from webide.core.call_syntax import ACTION, ASPECTS, DO, REPLY, REPLY_HEAD, Head
from webide.core.grammar import literal, one_of
from webide.tools.registry import READ_ONLY

# Past this many files, paths are free text instead of a choice among the real ones.
MAX_OFFERED_PATHS = 500
MAX_HEAD_TOKENS = 400
_OPERATIONS = (
    f'operation ::= ("change the " {one_of(ASPECTS)} " of " | "add " | "remove ") words'
    ' | "rename " words " to " words',
    r"words ::= [^\x00-\x20] [^\r\n]{0,50}",
)


def choose_action(run: Run, prompt: Prompt, *, only: Sequence[str] = ()) -> Head:
    """`only` narrows the choice to those tools."""
    grammar = f"root ::= {literal(REPLY_HEAD)}"
    if tuple(only) != (REPLY,):
        tools = only or run.policy.tools
        if modes.is_planning(run):
            tools = [each for each in tools if each in (REPLY, *READ_ONLY)]
        grammar = head_grammar(run.paths, tools, offered(run))
    head = _sample(run, prompt, grammar)
    if head.tool == "write_file" and head.argument in run.paths and run.peek(head.argument).strip():
        # To write a file that exists is to change it, so the model says how.
        begun = replace(prompt, prefill=f"{head.text.rstrip()}\n{DO}")
        head = _sample(run, begun, "\n".join(['root ::= operation "\\n"?', *_OPERATIONS]))
    return head


def _sample(run: Run, prompt: Prompt, grammar: str) -> Head:
    said = prompt.prefill

    def on_text(text: str) -> bool:
        nonlocal said
        said += text
        has_second_line = Head(said).tool == "edit_file" or bool(prompt.prefill)
        return said.count("\n") > has_second_line

    completion = run.generate(
        prompt,
        Doing("thinking", "Choosing the next step"),
        on_text,
        max_tokens=MAX_HEAD_TOKENS,
        temperature=0.0,
        grammar=grammar,
    )
    return Head(said, cut=completion.reason in ("limit", "window"))


def head_grammar(paths: Sequence[str], only: Sequence[str] = (), mcp: Sequence[str] = ()) -> str:
    """A small model's. It was tuned together with the examples of `instructions_guided.j2`."""
    actions = ['"reply\\n"', '"write_file " (path | name) end', '"run_command " line']
    if paths:
        actions += [
            f'"edit_file " path "\\n" {literal(DO)} operation end',
            '"read_file " readable (" start_line " number (" end_line " number)?)? end',
            '"search " line',
            '"run_tests" end',
            '"list_directory " name end',
        ]
    if mcp:
        actions += [rf'"use_tool " {one_of(mcp)} " {{" [^\r\n]* "}}" end']
    if only:
        allowed = tuple(f'"{tool}' for tool in only)
        actions = [action for action in actions if action.startswith(allowed)]
    listed = [path for path in paths if path.isprintable()]
    known = one_of(listed) if 0 < len(listed) <= MAX_OFFERED_PATHS else "name"
    return "\n".join(
        [
            f"root ::= {literal(ACTION)} ({' | '.join(actions)})",
            f"path ::= {known}",  # Left free, it invents paths.
            'readable ::= path | ".webide/" name',
            r"""name ::= [^\x00-\x20"'`<>|:*?\\/~] [^\x00-\x20"'`<>|:*?\\]{0,120}""",
            r"line ::= [^\x00-\x20`] [^\r\n]* end",
            'end ::= "\\n"?',
            *_OPERATIONS,
            "number ::= [1-9] [0-9]{0,6}",
        ]
    )
