"""Records a project decision, once the user has confirmed it."""

from webide.core.outcome import Approval, Outcome
from webide.memory.decision_file import DecisionFile, Wording
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.syntax import Syntax


class ProposeDecision(Arguments, Wording):
    pass


def approval(arguments: ProposeDecision, context: ToolContext) -> Approval:
    DecisionFile(context.workspace)  # A malformed file is better found before the question.
    files = f"\nFiles: {', '.join(arguments.files)}" if arguments.files else ""
    return Approval(kind="decision", subject=arguments.question, reason=arguments.answer + files)


def run(arguments: ProposeDecision, context: ToolContext) -> Outcome:
    record = DecisionFile(context.workspace).add(arguments, "user")
    return Outcome(status="ok", summary=f"The user confirmed it. It is decision {record['id']}.")


def parse(text: str) -> dict[str, object]:
    question, answer, files, *_ = *text.split(" | ", 2), "", ""
    return {"question": question, "answer": answer, "files": files.replace(",", " ").split()}


TOOL = Tool(
    "propose_decision",
    "Ask the user to record a lasting choice.",
    ProposeDecision,
    run,
    approval,
    when_denied="Go on without it.",
    syntax=Syntax("QUESTION | ANSWER WITH REASON | FILES", parse, r'" " [^\r\n|]+ " | " line'),
    order=190,
)
