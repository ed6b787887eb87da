"""A real MCP server. With a port it serves HTTP, and otherwise stdio."""

import os
import sys
import time
from pathlib import Path

from mcp.server import MCPServer
from mcp.types import BlobResourceContents, EmbeddedResource, ResourceLink, TextResourceContents

server = MCPServer("kitchen")


@server.tool()
def convert_grams(grams: int) -> str:
    """Convert a weight in grams to ounces."""
    if grams == 666:
        os._exit(1)
    if grams == 777:
        Path("called").touch()
        time.sleep(60)
    if grams < 0:
        raise ValueError("negative")
    return f"{grams / 28:.0f} oz"


@server.tool()
def oven_timer(minutes: int) -> str:
    """Start the oven's timer."""
    return "started"


@server.tool(structured_output=False)
def recipe():
    """Fetch the recipe."""
    resources = [
        TextResourceContents(uri="book://soup", text=" ".join(sys.argv[1:])),
        BlobResourceContents(uri="book://notes", blob="U2FsdC4="),
        BlobResourceContents(uri="book://photo", blob="AAEC", mime_type="image/png"),
    ]
    embedded = [EmbeddedResource(type="resource", resource=each) for each in resources]
    return [*embedded, ResourceLink(type="resource_link", name="stew", uri="book://stew")]


if len(sys.argv) == 2:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    Path("started").touch()
    server.run()
