import random

import pytest

from webide.agent.body_reader import BodyReader
from webide.agent.literals import fence_ends_file

PIECES = ("```", "````", "`", "```py", "\n", "\n", "\n", "\r\n", " ", "text", "é")


def read(chunks, is_final=lambda body: False, draft=""):
    reader = BodyReader("```", is_final, draft)
    body = draft[: len(draft) - len(reader.held)]
    body += "".join(map(reader.feed, chunks)) + reader.end_turn()
    return body, reader.held, reader.closed


@pytest.mark.parametrize("is_final", [lambda body: False, lambda body: len(body) % 2 == 0])
def test_the_result_is_the_same_however_the_stream_is_split_or_resumed(is_final):
    rng = random.Random(1)
    for _ in range(1000):
        text = "".join(rng.choices(PIECES, k=rng.randrange(20)))
        first, second = sorted(rng.choices(range(len(text) + 1), k=2))
        body, held, _ = whole = read([text], is_final)
        assert body + held == text
        assert read(text, is_final) == whole
        assert read([text[:first], text[first:second], text[second:]], is_final) == whole
        assert read([text[first:]], is_final, draft=text[:first]) == whole


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("a\n```", "a\n"),
        ("```\n", ""),
        ("a\n```\nThat is all.", "a\n"),
        ("a\n```\nRun it:\n```sh\nsh a\n```\n", "a\n"),
        ("```sh\nls\n```\nend\n```", "```sh\nls\n```\nend\n"),
        ("```\nls\n```\nend\n```", "```\nls\n```\nend\n"),
        ("a ``` b\n  ```\n```", "a ``` b\n  ```\n"),
    ],
)
def test_the_last_closing_line_of_the_turn_ends_the_body(text, body):
    assert read([text]) == (body, text[len(body) :], True)


@pytest.mark.parametrize(
    ("path", "text", "final"),
    [
        ("a.py", "x = 1\n", True),
        ("a.py", 'x = """\n', False),
        ("a.py", "x = (\n", True),
        ("a.html", "<p>a</p>\n", True),
        ("a.html", "<pre>\n", False),
        ("a.js", "/* use:\n", False),
        ("a.css", "/* a */\n", True),
        ("README.md", "# A\n", False),
    ],
)
def test_a_fence_ends_a_file_at_once_only_where_it_cannot_belong(path, text, final):
    assert fence_ends_file(path, text) is final
