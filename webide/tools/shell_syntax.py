"""Where a shell command ends: at the first line break that leaves nothing open."""

import re

_TOKEN = re.compile(
    r"""(?P<skipped>[ \t\r]+|\\\n|\#[^\n]*)
    |(?P<newline>\n)
    |(?P<heredoc><<(?P<tabs>-?)[ \t]*(?P<end>(?:[^\s;&|<>()'"]|'[^'\n]*'|"[^"\n]*")+))
    |(?P<operator>&&|\|\||<<<|[;&|()<>])
    |(?P<word>(?:\$?\(\([^()]*\)\)|\$'(?:[^'\\]|\\.)*+'|'[^']*'|"(?:[^"\\]|\\.)*+"|`[^`]*`|\\[^\n]
        |[^\s;&|()<>'"`\\])++)""",
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"if": "fi", "case": "esac", "{": "}"} | dict.fromkeys(("for", "while", "until"), "done")
_BEFORE_A_COMMAND = {"\n", ";", "&", "|", "&&", "||", "(", ")", "{", "!"}
_BEFORE_A_COMMAND |= {"if", "then", "elif", "else", "while", "until", "do", "time"}


def end_of_command(text: str) -> int | None:
    """`text` ends with a line break. None while a quote, a block or a here-document is open."""
    at, last = 0, "\n"
    blocks: list[str] = []
    heredocs: list[re.Match[str]] = []
    while token := _TOKEN.match(text, at):
        at = token.end()
        if token["heredoc"]:
            heredocs.append(token)
        elif token["newline"]:
            while heredocs:
                if not (line := _last_line_of(heredocs.pop(0)).search(text, at)):
                    return None
                at = line.end()
            if last in ("&&", "||", "|"):
                continue
            if not blocks and last != "\n":
                return at
        elif token[0] == "(":
            blocks.append(")")
        elif blocks[-1:] == [token[0]] and (token[0] == ")" or last in _BEFORE_A_COMMAND):
            blocks.pop()
        elif token[0] in _CLOSERS and last in _BEFORE_A_COMMAND:
            blocks.append(_CLOSERS[token[0]])
        if token["word"]:  # A keyword is only one where a command could stand.
            last = token[0] if last in _BEFORE_A_COMMAND else "word"
        elif not token["skipped"]:
            last = token[0]
    return None


def _last_line_of(heredoc: re.Match[str]) -> re.Pattern[str]:
    word = re.sub(r"""['"\\]""", "", heredoc["end"])
    indent = "\t*" if heredoc["tabs"] else ""
    return re.compile(rf"^{indent}{re.escape(word)}\n", re.MULTILINE)
