"""What a run asks the user: the run's thread waits, and another thread answers."""

from collections.abc import Callable
from threading import Condition, Event

from webide.conversation.conversation import Conversation
from webide.core import events
from webide.core.cards import ApprovalCard, QuestionCard
from webide.core.errors import Cancelled, NotFound
from webide.core.outcome import Answer, Approval, Question

_CLOSED = "That question is no longer open."


class Questions:
    def __init__(self, conversation: Conversation, is_running: Callable[[], bool]) -> None:
        self._conversation = conversation
        self._transcript = conversation.state.transcript
        self._is_running = is_running
        self._answered = Condition(conversation.lock)

    def ask_approval(
        self, approval: Approval, cancel: Event, approver: Callable[[Approval], Answer] | None
    ) -> Answer | None:
        """None when the run is stopped."""
        with self._answered:
            if cancel.is_set():
                return None
            self._conversation.commit(events.ApprovalRequested(approval=approval))
            id = str(self._conversation.state.seq)
            self._conversation.say("waiting_for_approval", "Waiting for your approval")
        if approver:
            self.answer_approval(id, approver(approval))
        with self._answered:
            self._answered.wait_for(lambda: self._transcript.open_approval != id or cancel.is_set())
            self._conversation.say("running_tool", f"Going on with {approval.subject}")
            card = self._transcript.cards[id]
        assert isinstance(card, ApprovalCard)
        return None if card.answer == "withdrawn" else card.answer

    def answer_approval(self, card: str, answer: Answer) -> None:
        with self._answered:
            if not self._is_running() or self._transcript.open_approval != card:
                raise NotFound(_CLOSED)
            self._conversation.commit(events.ApprovalAnswered(answer=answer))
            self._answered.notify_all()

    def trust_granted(self) -> None:
        with self._answered:
            card = self._transcript.cards.get(self._transcript.open_approval or "")
            is_about_trust = isinstance(card, ApprovalCard) and card.approval.kind == "trust"
            if card and is_about_trust and self._is_running():
                self.answer_approval(card.id, "always")

    def ask(self, question: Question, cancel: Event, is_attended: bool) -> str:
        with self._answered:
            self._conversation.commit(events.QuestionAsked(question=question))
            id = self._transcript.open_question or ""
            self._conversation.say("waiting_for_approval", "Waiting for your answer")
            if not is_attended:
                self.answer(id, "")
            self._answered.wait_for(lambda: not self._transcript.open_question or cancel.is_set())
            card = self._transcript.cards[id]
        assert isinstance(card, QuestionCard)
        if card.answer is None:
            raise Cancelled
        return card.answer

    def answer(self, card: str, text: str) -> None:
        with self._answered:
            if not self._is_running() or self._transcript.open_question != card:
                raise NotFound(_CLOSED)
            self._conversation.commit(events.QuestionAnswered(text=text))
            self._answered.notify_all()

    def wake(self) -> None:
        """After Stop."""
        with self._answered:
            self._answered.notify_all()
