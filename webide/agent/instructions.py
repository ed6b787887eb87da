"""How a model is led, and the start of its prompt: the same text all day, so it is read once."""

from webide.agent.prompting import render_messages
from webide.core.backend import Backend, Message, ModelInfo, Prompt
from webide.settings import Settings
from webide.workspace.shell import describe_system

CAPABLE_PARAMETERS = 3_500_000_000
ROOMY_WINDOW = 2048
RICHEST = 2


def is_guided(info: ModelInfo, settings: Settings) -> bool:
    """A guided model only names its action. The text of a file gets narrow prompts of its own."""
    if not settings.extend_window or settings.strategy == "stream":
        return False
    if not info.has_grammars:
        return False
    small = info.parameters < CAPABLE_PARAMETERS if info.guided is None else info.guided
    return small or info.window < ROOMY_WINDOW or settings.strategy == "parts"


def instructions_for(backend: Backend, settings: Settings) -> tuple[Message, ...]:
    """The fullest wording that fits a quarter of the window, or 400 tokens where that is more."""
    system, shell = describe_system()
    name = "instructions_guided" if is_guided(backend.info, settings) else "instructions"
    for level in range(RICHEST, -1, -1):
        messages = render_messages(name, system=system, shell=shell, level=level)
        if backend.count_prompt(Prompt(messages)) <= max(400, backend.info.window // 4):
            break
    return messages
