"""What an agent may do to a page."""

from typing import Literal

from pydantic import Field

from webide.core.record import Record

MAX_STEPS = 50


class Step(Record):
    action: Literal["click", "type", "press"]
    selector: str = Field(min_length=1)
    text: str = ""  # What to type, the option to choose in a <select>, or the key to press.
