"""A conversation as Markdown. Messages keep their own Markdown; all else is quoted as code."""

import re
from collections.abc import Iterable

from webide.core.cards import (
    ApprovalCard,
    Card,
    ClosingCard,
    FileCard,
    NoteCard,
    QuestionCard,
    ReplyCard,
    SteeringCard,
    ToolCard,
    UserCard,
)


def as_markdown(title: str, cards: Iterable[Card]) -> str:
    blocks = [f"# {title}", *(block for card in cards for block in _blocks(card))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _blocks(card: Card) -> list[str]:
    match card:
        case UserCard() | SteeringCard():
            places = ", ".join(_code(reference.path) for reference in card.references)
            return ["## You", card.text, places and f"About: {places}", "## Agent"]
        case ReplyCard():
            return [card.text]
        case FileCard():
            return [f"- {_code(card.path)}: {card.state}, +{card.added} −{card.removed}"]
        case ToolCard():
            return [f"- {card.tool} {_code(card.subject)}: {card.state}", _fenced(card.text)]
        case ApprovalCard():
            return [f"- Approval of {_code(card.approval.subject)}: {card.answer or 'open'}"]
        case QuestionCard():
            return [
                f"- Asked {_code(card.question.text)}: {_code(card.answer or '') or 'no answer'}"
            ]
        case NoteCard():
            return [f"- Note: {_code(card.title)}", _fenced(card.text)]
        case ClosingCard():
            return [f"**{card.report.status.capitalize()}.**", _fenced(card.report.reason)]
    return []


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks, padding = _ticks(text, 1), " " * ("`" in text)
    return text and f"{ticks}{padding}{' '.join(text.splitlines())}{padding}{ticks}"


def _fenced(text: str) -> str:
    return text and f"{_ticks(text, 3)}\n{text.rstrip()}\n{_ticks(text, 3)}"
