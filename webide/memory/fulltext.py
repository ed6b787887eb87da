"""Turns any text into an FTS5 query in which every word is only a word."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
MAX_TERMS = 64

_WORD = re.compile(r"[^\W_]+")
_CAMEL_CASE = re.compile(r"\b\w*[a-z][A-Z]\w*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# In a few short texts these would count as rare, and so as telling.
_COMMON = frozenset(
    _WORD.findall(
        """a about an and any are as at be been but by can could did do does for from had has have
        how i if in into is it its me my of on or our please s should so that the their them then
        there these they this to us was we were what when where which who why will with would you"""
    )
)


def with_pieces(text: str) -> str:
    """Adds the words inside names such as `parseDate`."""
    return " ".join([text, *(_HUMP.sub(" ", name) for name in set(_CAMEL_CASE.findall(text)))])


def terms(text: str) -> list[str]:
    words = dict.fromkeys(_WORD.findall(with_pieces(text[:20_000]).lower()))
    return [word for word in words if word not in _COMMON][:MAX_TERMS]


def any_of(words: Sequence[str]) -> str:
    return " OR ".join(f'"{word}"' for word in words) or '""'


def ranked(texts: Sequence[str], query: str) -> list[int]:
    """The places of the texts that share a word with the query, best first."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE t USING fts5(text, {TOKENIZER})")
        rows = enumerate(map(with_pieces, texts))
        database.executemany("INSERT INTO t (rowid, text) VALUES (?, ?)", rows)
        sql = "SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank"
        return [place for (place,) in database.execute(sql, [any_of(terms(query))])]
