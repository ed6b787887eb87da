"""What using a page showed. Importing this does not load Playwright."""

from dataclasses import dataclass

from webide.core.outcome import Problem


@dataclass(frozen=True)
class PageUse:
    problems: tuple[Problem, ...] = ()
    pressed: int = 0  # Different controls.
    reacted: int = 0  # Those of them that were seen to do something.
    fields: int = 0  # Fields that were given a sample.
    text: str = ""  # Visible after load, a line for each block.
    # One for each step that did something, sorted. Pages that behave alike have the same.
    observations: tuple[str, ...] = ()
    appearance: str = ""  # A digest of the loaded page. Equal digests look alike.
    not_checked: str = ""  # A sentence, when part or all of the page could not be tried.
