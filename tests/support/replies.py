"""Turns for the scripted model, spelled as a real one would spell them."""

from webide.core.call_syntax import ACTION, EDIT_CLOSE, EDIT_DIVIDER, EDIT_OPEN, REPLY_HEAD


def say(text):
    return REPLY_HEAD + text


def write(path, content):
    """`content` ends with a line break, as a fenced block does."""
    return f"{ACTION}write_file {path}\n```\n{content}```"


def append(path, content):
    return f"{ACTION}append_to_file {path}\n```\n{content}```"


def edit(path, old, new):
    return f"{ACTION}edit_file {path}\n{EDIT_OPEN}{old}\n{EDIT_DIVIDER}{new}\n{EDIT_CLOSE}"


def read(path):
    return f"{ACTION}read_file {path}"


def search(query):
    return f"{ACTION}search {query}"


def command(text):
    return f"{ACTION}run_command {text}"


def todos(*items):
    """An item that starts with "[x] " is done."""
    lines = (f"- {item}" if item.startswith("[") else f"- [ ] {item}" for item in items)
    return f"{ACTION}write_todos\n" + "\n".join(lines)


def choose(tool, path):
    """A guided model's whole turn: the file's text follows as a reply of its own."""
    return f"{ACTION}{tool} {path}"


def fenced(text):
    return f"{text}```"


def call(text):
    """A call that is all on its head's line, such as "move_file a.py -> b.py"."""
    return ACTION + text
