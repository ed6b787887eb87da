"""The grammar of a capable model's next call, put together from the tools' own."""

from collections.abc import Iterable, Sequence
from typing import Any

from webide.core.call_syntax import ACTION, REPLY
from webide.core.grammar import literal, one_of
from webide.tools.base import Tool

# For any tool's grammar. `line` is the rest of a line, with its end.
_RULES = r"""
path ::= [^\x00-\x20"'`/~] [^\x00-\x1f`]* | "\"" [^\x00-\x1f"]+ "\"" | "`" [^\x00-\x1f`]+ "`"
line ::= [^\x00-\x20] [^\r\n]* end
end ::= "\n"?
fence ::= "\n```" "`"{0,3} [a-zA-Z0-9+#-]{0,16} "\n"
number ::= [1-9] [0-9]{0,6}
"""


def calls_grammar(
    tools: Iterable[Tool[Any]], has_files: bool = True, mcp_tools: Sequence[str] = ()
) -> str:
    there_is = {"": True, "files": has_files, "mcp": bool(mcp_tools)}
    calls = [f"{literal(t.name)} ({t.syntax.grammar})" for t in tools if there_is[t.needs]]
    actions = " | ".join([literal(f"{REPLY}\n"), *calls])
    mcp = f"mcp ::= {one_of(mcp_tools)}\n" if mcp_tools else ""
    return f"root ::= {literal(ACTION)} ({actions}){_RULES}{mcp}"
