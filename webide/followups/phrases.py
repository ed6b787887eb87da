"""Finds the stretches of a sentence that could name a time. Which one does is the model's call."""

import re

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
ONES = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
# People write PST all year round, so an abbreviation stands for its region.
ZONES = {
    "utc|gmt": "UTC",
    "p[sd]?t|pacific": "America/Los_Angeles",
    "m[sd]t": "America/Denver",
    "c[sd]?t|central": "America/Chicago",
    "e[sd]?t|eastern": "America/New_York",
    "bst": "Europe/London",
    "ces?t": "Europe/Berlin",
    "ees?t": "Europe/Athens",
    "ist": "Asia/Kolkata",
    "jst": "Asia/Tokyo",
    "ae[sd]t": "Australia/Sydney",
}

_WORD_NUMBER = rf"(?:{'|'.join(TENS)})(?:[- ](?:{'|'.join(ONES[:9])}))?|{'|'.join(ONES)}"
_COUNT = rf"\d{{1,4}}(?:\.\d+)? ?|(?:half an?|an? couple(?: of)?|a few|an?|{_WORD_NUMBER}) "
_UNIT = r"sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|months?|years?|[smhdw]"
AMOUNT = rf"(?P<count>{_COUNT})(?P<unit>{_UNIT})(?![a-z])(?P<half> and a half)?"
_AMOUNT = re.sub(r"\?P<\w+>", "?:", AMOUNT)
_AMOUNTS = rf"{_AMOUNT}(?:(?:,? and | )?{_AMOUNT}){{0,2}}"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_NTH = r"\d{1,2}(?:st|nd|rd|th)"
_DAY = rf"(?:{_NTH}|\d{{1,2}})"
_REGION = r"(?:africa|america|asia|atlantic|australia|europe|pacific)(?:/[a-z_-]+){1,2}"

# A phrase is a run of these pieces, in any order: "on Friday", "at 3pm", "UTC".
PIECES = {
    "span": rf"(?:in|after|within) (?:about |around |another )?{_AMOUNTS}"
    rf"|{_AMOUNTS} (?:from now|from today|ago)",
    "date": rf"(?:{_MONTH}\.? (?:the )?{_DAY}|(?:the )?{_DAY} (?:of )?{_MONTH})(?:,? \d{{4}})?"
    r"|\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{4}|(?<=on |by )\d{1,2}/\d{1,2}",
    "nth": rf"the {_NTH}",
    "end": rf"(?:the )?end of (?:the |this |next )?(?:day|week|month|quarter|year|{_MONTH})"
    r"|eo[dwm]",
    "weekday": r"(?:(?:this coming|this|next|last) )?"
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri)",
    "period": r"(?:this|next|last) (?:weekend|week|month|year)|the weekend",
    "day": r"(?:the )?day after tomorrow|tomorrow|today|tonight|yesterday|last night",
    "clock": r"\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m|\d{1,2}:\d\d|noon|midday|midnight"
    rf"|(?<=at )(?:\d{{1,2}}|{'|'.join(ONES[:12])})(?: o'clock| ?[ap]\.?m)?(?![.,]\d|%)",
    "part": r"(?:this |in the )(?:morning|afternoon|evening)|(?<=day )(?:morning|afternoon|evening"
    r"|night)|(?<=row )(?:morning|afternoon|evening|night)|after lunch|first thing",
}
_ZONE = rf"{_REGION}|(?:utc|gmt)[+-]\d{{1,2}}(?::\d\d)?|{'|'.join(ZONES)}"
_LEAD = r"(?:(?:on|at|by|until|till|before|around|over) )?"
_ANY = rf"{_LEAD}(?:{'|'.join(PIECES.values())})(?![\w/]|[.:-]\w)"
_PHRASE = re.compile(rf"(?<![\w./:-]){_ANY}(?:,? (?:{_ANY}|(?:{_ZONE})\b)){{0,4}}", re.IGNORECASE)
_PIECE = re.compile(
    "|".join(rf"\b(?P<{name}>{piece})\b" for name, piece in (PIECES | {"zone": _ZONE}).items())
)


def find_phrases(sentence: str) -> list[re.Match[str]]:
    return list(_PHRASE.finditer(sentence))


def pieces_of(phrase: str) -> dict[str, str]:
    return {str(found.lastgroup): found[0] for found in _PIECE.finditer(phrase.lower())}
