"""How one model is led and how hard it tries: a value, computed once for a run."""

from dataclasses import dataclass

from webide.core.backend import CallForm, ModelInfo
from webide.core.call_syntax import REPLY
from webide.settings import Settings
from webide.tools.registry import TOOLS

CAPABLE_PARAMETERS = 3_500_000_000
ROOMY_WINDOW = 2048
# For one task: candidates' worth of tokens, and seconds.
EFFORTS = {"quick": (1, 300), "normal": (6, 300), "thorough": (16, 1200)}

_SMALL_MODELS = (
    *("reply", "write_file", "edit_file", "read_file", "search", "list_directory"),
    *("run_command", "run_tests", "use_tool"),
)


@dataclass(frozen=True)
class Policy:
    # The model only names its action. Each body is a task, written in a window of its own.
    writes_as_task: bool
    tools: tuple[str, ...]
    call_form: CallForm
    candidates: int
    seconds: float
    rounds: int  # How often the model may mean to finish. Before the last, a failure sends it back.
    seeks_agreement: bool  # Also for a first candidate that passes.
    closes_briefly: bool  # After a write, or a small model writes the file again into the chat.
    edits_need_care: bool  # See `small_edits`.
    repetition_penalty: float  # For replies and new files in the conversation.
    thinks_unasked: bool

    @property
    def instructions(self) -> str:
        if self.call_form == "hermes":
            return "instructions_hermes"
        return "instructions_guided" if self.writes_as_task else "instructions"


def policy_for(info: ModelInfo, settings: Settings) -> Policy:
    is_small = info.parameters < CAPABLE_PARAMETERS
    needs_leading = is_small if info.guided is None else info.guided
    as_task = needs_leading or info.window < ROOMY_WINDOW or settings.strategy == "parts"
    as_task = (
        as_task and info.has_grammars and settings.extend_window and settings.strategy != "stream"
    )
    candidates, seconds = EFFORTS[settings.effort if settings.extend_window else "quick"]
    return Policy(
        writes_as_task=as_task,
        tools=_SMALL_MODELS if as_task else (REPLY, *TOOLS),
        call_form="action" if as_task else info.call_form,
        candidates=candidates,
        seconds=seconds,
        rounds=1 if as_task else candidates,
        seeks_agreement=settings.effort == "thorough",
        closes_briefly=(as_task or is_small) and info.has_grammars,
        edits_need_care=is_small,
        repetition_penalty=0.4 if as_task or is_small else 0.0,
        thinks_unasked=not as_task,
    )
