"""Everything known about a conversation. Replaying its log always gives the same state."""

from webide.core import events
from webide.core.cards import CardChange
from webide.core.history import History
from webide.core.message import WaitingMessage
from webide.core.notices import RunState
from webide.core.tally import Tally
from webide.core.transcript import Transcript


class State:
    def __init__(self) -> None:
        self.seq = 0
        self.history = History()
        self.transcript = Transcript()
        self.tally = Tally()
        self.running = False
        self.waiting: tuple[WaitingMessage, ...] = ()
        self.last_run: events.RunFinished | None = None
        self.context_tokens = 0

    @property
    def run_state(self) -> RunState:
        unfinished = self.last_run is not None and self.last_run.status != "done"
        return RunState(
            running=self.running,
            can_resume=(unfinished or bool(self.waiting)) and not self.running,
            todos=self.history.todos,
            waiting=self.waiting,
        )

    def apply(self, event: events.Event) -> tuple[CardChange, ...]:
        self.seq += 1
        match event:
            case events.RunStarted():
                self.running = True
                self.tally = self.tally.resumed() if event.request is None else Tally()
                self._stop_waiting(event.queued)
            case events.MessageQueued():
                message = WaitingMessage(id=self.seq, text=event.text, references=event.references)
                self.waiting += (message,)
            case events.MessageRead() | events.MessageWithdrawn():
                self._stop_waiting(event.id)
            case events.RunFinished():
                self.running, self.last_run = False, event
            case events.PassFinished():
                self.context_tokens = event.prompt_tokens + event.generated_tokens
            case events.HistoryCompacted():
                self.context_tokens = event.tokens_after
        self.history.apply(event)
        self.tally.apply(event, self.history.last_step)
        return self.transcript.apply(event, str(self.seq), self.history.last_step)

    def _stop_waiting(self, id: int | None) -> None:
        self.waiting = tuple(message for message in self.waiting if message.id != id)
