"""Which of one run's questions reach the user, and what their answers go on to allow."""

from collections.abc import Callable
from threading import RLock

from webide.conversation.trust import Trust
from webide.core.outcome import Answer, Approval
from webide.processes import sandbox


class Approvals:
    """`ask` blocks until the user answers. It returns None when the run is stopped."""

    def __init__(self, trust: Trust, ask: Callable[[Approval], Answer | None]) -> None:
        self._trust = trust
        self._ask = ask
        self._for_run: dict[str, bool] = {}  # By kind: the questions that a run asks only once.
        self._one_at_a_time = RLock()

    def approve(self, approval: Approval) -> bool:
        with self._one_at_a_time:
            if approval.kind == "trust":
                return self._is_trusted()
            if approval.needs_trust and not self._is_trusted():
                return False
            return self._trust.allows(approval) or self._asked(approval) in ("once", "always")

    def may_run_checks(self) -> bool:
        with self._one_at_a_time:
            if not self._is_trusted():
                return False
            question = self._trust.checks_question
            return bool(sandbox.kind()) or self._trust.allows(question) or self._once(question)

    def _is_trusted(self) -> bool:
        return self._trust.is_trusted() or self._once(self._trust.question)

    def _once(self, question: Approval) -> bool:
        if question.kind not in self._for_run:
            answer = self._asked(question)
            if answer == "always":  # It is stored, and can be taken back while the run goes on.
                return True
            self._for_run[question.kind] = answer == "once"
        return self._for_run[question.kind]

    def _asked(self, approval: Approval) -> Answer | None:
        answer = self._ask(approval)
        if answer == "always" and approval.kind == "trust":
            self._trust.grant()
        elif answer == "always" and approval.standing_key:
            self._trust.allow_always(approval)
        return answer
