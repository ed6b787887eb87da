"""Records a project decision, once the user has confirmed it."""

from webide.core.outcome import Approval, Outcome
from webide.memory.decision_file import DecisionFile, Wording
from webide.tools.base import Arguments, Tool, ToolContext


class ProposeDecision(Arguments, Wording):
    pass


def approval(arguments: ProposeDecision, context: ToolContext) -> Approval:
    DecisionFile(context.workspace)  # A malformed file is better found before the question.
    files = f"\nFiles: {', '.join(arguments.files)}" if arguments.files else ""
    return Approval(kind="decision", subject=arguments.question, reason=arguments.answer + files)


def run(arguments: ProposeDecision, context: ToolContext) -> Outcome:
    record = DecisionFile(context.workspace).add(arguments, "user")
    return Outcome(status="ok", summary=f"The user confirmed it. It is decision {record['id']}.")


TOOL = Tool(
    "propose_decision",
    "Ask the user to record a lasting choice, with its reason.",
    ProposeDecision,
    run,
    approval,
    when_denied="Go on without it.",
)
