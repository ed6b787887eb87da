"""Turns any text into an FTS5 query in which every word is only a word."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing

import regex

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
MAX_TERMS = 64

_WORD = re.compile(r"[^\W_]+")
_CAMEL_CASE = re.compile(r"\b\w*[a-z][A-Z]\w*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Scripts that put no spaces between words, and Korean, which joins endings to them.
_SYLLABIC = r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Bopomofo}\p{Yi}"
_ALPHABETIC = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Javanese}\p{Balinese}\p{Tai_Tham}"
_UNSPACED = regex.compile(rf"(?V1)([[{_SYLLABIC}]&&\p{{L}}]+)|[[{_ALPHABETIC}]&&[\p{{L}}\p{{M}}]]+")
# In a few short texts these would count as rare, and so as telling.
_COMMON = frozenset(
    _WORD.findall(
        """a about an and any are as at be been but by can could did do does for from had has have
        how i if in into is it its me my of on or our please s should so that the their them then
        there these they this to us was we were what when where which who why will with would you"""
    )
)


def spaced(text: str) -> str:
    """Makes each letter of an unspaced script a token, so that any word in it is a phrase."""
    return _with_runs(text, lambda letters, _: letters)


def with_pieces(text: str) -> str:
    """Text as it is indexed: `spaced`, and with the words inside names such as `parseDate`."""
    return _with_humps(spaced(text))


def _with_humps(text: str) -> str:
    return " ".join([text, *(_HUMP.sub(" ", name) for name in set(_CAMEL_CASE.findall(text)))])


def _with_runs(text: str, pieces: Callable[[str, int], Iterable[str]]) -> str:
    """Replaces each unspaced run by `pieces` of its letters and of a short word's length."""

    def replace(run: regex.Match) -> str:
        letters = "".join(filter(str.isalpha, run[0]))
        return f" {' '.join(pieces(letters, 2 if run[1] else 3))} "

    return text if text.isascii() else _UNSPACED.sub(replace, unicodedata.normalize("NFKC", text))


def _possible_words(letters: str, size: int) -> list[str]:
    return [letters[at : at + size] for at in range(max(1, len(letters) - size + 1))]


def terms(text: str) -> list[str]:
    words = dict.fromkeys(
        _WORD.findall(_with_humps(_with_runs(text[:20_000], _possible_words)).lower())
    )
    return [word for word in words if word not in _COMMON][:MAX_TERMS]


def any_of(words: Sequence[str]) -> str:
    return " OR ".join(f'"{spaced(word)}"' for word in words) or '""'


def ranked(texts: Sequence[str], query: str) -> list[int]:
    """The places of the texts that share a word with the query, best first."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE t USING fts5(text, {TOKENIZER})")
        rows = enumerate(map(with_pieces, texts))
        database.executemany("INSERT INTO t (rowid, text) VALUES (?, ?)", rows)
        sql = "SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank"
        return [place for (place,) in database.execute(sql, [any_of(terms(query))])]
