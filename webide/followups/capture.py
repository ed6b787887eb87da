"""Puts what the user said on the agenda: a sentence that the model has read, or `/remind`."""

import re

from webide.core.errors import WebideError
from webide.followups import topics
from webide.followups.agenda import Agenda
from webide.followups.extraction import Reading, Unreadable
from webide.followups.items import Dropped, Evidence, Item, Sentence
from webide.followups.phrases import find_phrases
from webide.followups.schedule import LEADS, has_passed
from webide.followups.times import When, resolve

_LEAD_IN = re.compile(r"^(?:me\b ?)?(?:(?:to|that|about|of) )?", re.IGNORECASE)


def apply_reading(agenda: Agenda, sentence: Sentence, reading: Reading) -> None:
    if reading.kind in ("finished", "cancelled"):
        _end(agenda, sentence, reading)
        return
    calendar, when = agenda.calendar, None
    if reading.phrase:
        when = resolve(reading.phrase, calendar.local(sentence.said), calendar.morning)
        if when is None or has_passed(when, sentence.said, calendar):
            agenda.note("skip", None, "past" if when else "no such time", text=sentence.text)
            if when is None:
                _drop(
                    agenda,
                    sentence,
                    f"“{reading.phrase}” could not be read as a time",
                    reading.subject,
                )
            elif reading.kind == "reminder":  # A release that is past is only news.
                _drop(agenda, sentence, f"“{reading.phrase}” has passed", reading.subject)
            return
    moved = _target(agenda, sentence, reading) if reading.kind == "moved" else None
    if moved and when:
        said = {"quote": sentence.text, "phrase": reading.phrase, "message": sentence.message}
        agenda.move(moved, when, "a new date", created=sentence.said, **said)
        return
    item = _item(sentence, reading)
    others = (other for other in agenda.store.open_items() if other.message != item.message)
    if old := topics.restated(item, others):
        item.markers = item.markers or old.markers
        agenda.close(old, "superseded", "a new date" if when else "said again")
    agenda.add(item, when)


def note_unreadable(agenda: Agenda, sentence: Sentence, fault: Unreadable) -> None:
    agenda.note("skip", None, str(fault), text=sentence.text)
    if fault.kind == "reminder":
        _drop(agenda, sentence, "its subject or time could not be made out", sentence.text)


def _drop(agenda: Agenda, sentence: Sentence, reason: str, subject: str) -> None:
    said = {"text": sentence.text, "conversation": sentence.conversation}
    agenda.store.drop(Dropped.model_validate(said | {"reason": reason, "subject": subject}))


def _item(sentence: Sentence, reading: Reading) -> Item:
    changed = Evidence(label="The run changed", paths=sentence.files)
    left_in_place = not reading.phrase and reading.kind not in LEADS
    return Item.model_validate(
        {
            # A new date for something that was never noted is still a date.
            "kind": "deadline" if reading.kind == "moved" else reading.kind,
            "subject": reading.subject,
            "phrase": reading.phrase,
            "quote": sentence.text,
            "source": "message",
            "created": sentence.said,
            "message": sentence.message,
            "conversation": sentence.conversation,
            "markers": sentence.markers if left_in_place else (),
            "evidence": (changed,) if sentence.files else (),
        }
    )


def _end(agenda: Agenda, sentence: Sentence, reading: Reading) -> None:
    if item := _target(agenda, sentence, reading):
        reason = "an outcome" if reading.kind == "finished" else "you called it off"
        item.evidence += (Evidence(label="You said", lines=(sentence.text,)),)
        agenda.close(item, "superseded", reason)


def _target(agenda: Agenda, sentence: Sentence, reading: Reading) -> Item | None:
    """Only facts close what facts opened. "It" is what the same message has just named."""
    said = [item for item in agenda.store.open_items() if item.source in ("message", "command")]
    just_named = [item for item in said if item.message == sentence.message]
    if reading.kind == "finished":
        return topics.meant(reading.subject, (item for item in said if item not in just_named))
    return topics.meant(reading.subject, said) or (just_named[-1] if just_named else None)


def remind(agenda: Agenda, text: str, conversation: str) -> Item:
    """Needs no model. Of several times, one that opens the text wins, and else the last."""
    text = " ".join(text.split())
    subject, phrase, when = _LEAD_IN.sub("", text), "", None
    if phrases := find_phrases(subject):
        found = phrases[0] if phrases[0].start() == 0 else phrases[-1]
        phrase, when = found[0], read_time(agenda, found[0])
        rest = f"{subject[: found.start()].rstrip(' ,')} {subject[found.end() :].lstrip(' ,:')}"
        subject = _LEAD_IN.sub("", rest.strip(" ."))
    if not subject:
        raise WebideError("Say what to remind you of, as in: /remind check the build in 10 minutes")
    item = Item(
        kind="reminder",
        subject=subject,
        phrase=phrase,
        quote=text,
        source="command",
        created=agenda.now,
        conversation=conversation,
    )
    return agenda.add(item, when)


def read_time(agenda: Agenda, text: str) -> When:
    """A time that the user typed by itself, where "10 minutes" and "5" need no preposition."""
    text, calendar = " ".join(text.split()), agenda.calendar
    for phrase in (text, f"in {text}", f"at {text}", f"on {text}"):
        whole = [found[0] for found in find_phrases(phrase)] == [phrase]
        if whole and (when := resolve(phrase, calendar.local(agenda.now), calendar.morning)):
            agenda.require_future(when)
            return when
    raise WebideError(f'"{text}" is not a time. Try "in 2 hours", "Friday 3pm" or "March 5".')
