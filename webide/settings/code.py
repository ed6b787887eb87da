"""Language servers and formatting."""

import re
import shlex

from pydantic import BaseModel, Field, field_validator


class CodeSettings(BaseModel, title="Code"):
    format_on_save: bool = Field(
        default=False,
        title="Format a file when you save it",
        description="With the project's formatter, else Ruff or Prettier.",
    )
    language_servers: bool = Field(
        default=True,
        title="Use language servers",
        description="For completion, definitions, renaming and type errors, in trusted folders.",
    )
    other_language_servers: str | None = Field(
        default=None,
        title="Other language servers",
        description="File extensions and a command, as in: go: gopls; c h cpp: clangd",
    )

    @field_validator("other_language_servers")
    @classmethod
    def _parses(cls, text: str | None) -> str | None:
        parse_servers(text or "")
        return text


def parse_servers(text: str) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Each server's file extensions, and its command."""
    servers = []
    for entry in filter(str.strip, re.split(r"[;\n]", text)):
        names, _, command = entry.partition(":")
        extensions = tuple(re.findall(r"[\w+-]+", names.lower()))
        words = tuple(shlex.split(command.replace("\\", "/")))
        if not (extensions and words):
            raise ValueError(f"{entry.strip()!r} needs extensions and a command, as in go: gopls")
        servers.append((extensions, words))
    return servers
