"""Offers the model those MCP tools that fit the request and the window."""

import json

from webide.agent import modes
from webide.agent.run import Run
from webide.agent.window import room_for_context
from webide.core.errors import Cancelled, WebideError
from webide.core.events import ContextGiven
from webide.memory.fulltext import ranked
from webide.tools.mcp.servers import McpTool
from webide.tools.phrases import counted, one_line

SOURCE = "tools"
MOST_OFFERED = 8
_KEY = "tool:"
_TITLE = "More actions, each with its arguments as one line of JSON:"


def connect_servers(run: Run) -> None:
    if modes.is_planning(run):
        return
    try:
        faults = run.mcp.connect(run.journal.approve, run.cancel)
    except Cancelled:
        raise
    except WebideError as error:
        faults = [str(error)]
    if faults:
        run.note_once("An MCP server is not available", "\n".join(faults))


def offer_mcp_tools(run: Run) -> None:
    if modes.is_planning(run) or not (tools := list(run.mcp.tools.values())):
        return
    order = ranked([f"{t.name} {t.description}" for t in tools], run.history.requests[-1].text)
    fits = run.budget.within(min(run.budget.window // 6, room_for_context(run)))
    lines: dict[str, str] = {}
    for tool in (tools[place] for place in order[:MOST_OFFERED]):
        if tool.name not in offered(run) and fits(
            "\n".join([_TITLE, *lines.values(), _line(tool)])
        ):
            lines[tool.name] = _line(tool)
    if lines:
        title = f"Offered the model {counted(len(lines), 'MCP tool')}: {', '.join(lines)}"
        text, keys = "\n".join([_TITLE, *lines.values()]), tuple(_KEY + name for name in lines)
        run.commit(ContextGiven(source=SOURCE, title=title, text=text, keys=keys))


def offered(run: Run) -> list[str]:
    """Those that the model can still see."""
    keys = run.history.keys_in_window
    return [name for name in run.mcp.tools if _KEY + name in keys]


def _line(tool: McpTool) -> str:
    required = tool.schema.get("required") or ()
    arguments = {
        name if name in required else f"{name}?": (
            field.get("enum") or field.get("type", "any") if isinstance(field, dict) else "any"
        )
        for name, field in (tool.schema.get("properties") or {}).items()
    }
    return f"use_tool {tool.name} {json.dumps(arguments)}: {one_line(tool.description, 200)}"
