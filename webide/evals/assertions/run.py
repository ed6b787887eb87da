"""Assertions on the run that the last message started."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PositiveInt

from webide.checks.fault import shorten
from webide.core.call_syntax import REPLY
from webide.core.history import FILE_TOOLS
from webide.core.report import RunStatus
from webide.evals.assertions.base import Assertion, Finding
from webide.evals.evidence import Evidence
from webide.evals.schema import OneOrMore, Pattern, Strict
from webide.tools.registry import TOOLS


def _known(tool: str) -> str:
    if tool not in (*TOOLS, REPLY):
        raise ValueError(f"{tool} is not one of: {', '.join((*TOOLS, REPLY))}")
    return tool


ToolName = Annotated[str, AfterValidator(_known)]


class Action(Strict):
    tool: ToolName
    subject: Pattern | None = None

    def matches(self, tool: str, subject: str) -> bool:
        return tool == self.tool and bool(re.search(self.subject or "", subject))


def _as_action(value: object) -> object:
    return {"tool": value} if isinstance(value, str) else value


class Status(Assertion):
    status: OneOrMore[RunStatus]

    def judge(self, evidence: Evidence) -> Finding:
        report = evidence.trial.last.report
        return Finding(report.status in self.status, f"{report.status} {report.reason}".strip())


class FirstAction(Assertion):
    first_action: OneOrMore[Annotated[Action, BeforeValidator(_as_action)]]

    def judge(self, evidence: Evidence) -> Finding:
        run = evidence.trial.last
        if not run.actions:
            return Finding(False, f"no action. {run.report.reason}")
        first = run.actions[0]
        holds = any(action.matches(*first) for action in self.first_action)
        return Finding(holds, shorten(" ".join(first)))


class NotBeforeFirstWrite(Assertion):
    not_before_first_write: OneOrMore[ToolName]

    def judge(self, evidence: Evidence) -> Finding:
        tools = [tool for tool, _ in evidence.trial.last.actions]
        write = next((number for number, tool in enumerate(tools) if tool in FILE_TOOLS), None)
        if write is None:
            return Finding(False, "nothing was written")
        holds = set(tools[:write]).isdisjoint(self.not_before_first_write)
        return Finding(holds, ", ".join(tools[: write + 1]))


class MinModelCharacters(Assertion):
    min_model_characters: PositiveInt

    def judge(self, evidence: Evidence) -> Finding:
        characters = evidence.trial.last.report.model_characters
        return Finding(characters >= self.min_model_characters, f"{characters:,} characters")


class MinPartsOrContinuations(Assertion):
    min_parts_or_continuations: PositiveInt

    def judge(self, evidence: Evidence) -> Finding:
        report = evidence.trial.last.report
        holds = max(report.parts, report.continuations) >= self.min_parts_or_continuations
        return Finding(holds, f"{report.parts} parts, {report.continuations} continuations")


class MinTodos(Assertion):
    min_todos: PositiveInt

    def judge(self, evidence: Evidence) -> Finding:
        todos = evidence.trial.last.todos
        done = sum(todo.status == "done" for todo in todos)
        return Finding(len(todos) >= self.min_todos, f"{len(todos)} todos, {done} done")


class ReplyContains(Assertion):
    reply_contains: OneOrMore[str]

    def judge(self, evidence: Evidence) -> Finding:
        reply = evidence.trial.last.reply
        holds = all(text.casefold() in reply.casefold() for text in self.reply_contains)
        return Finding(holds, shorten(reply, 200) or "no reply")
