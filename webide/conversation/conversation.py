"""The commit point: append an event, fold it into the state, publish it.

The lock is held for that alone and never during generation, so saving and Stop always answer.
"""

from collections.abc import Callable
from threading import RLock

from webide.core import events
from webide.core.errors import NotFound
from webide.core.notices import Activity, Progress, Snapshot, Update
from webide.core.state import State
from webide.core.turns import Turns
from webide.store.log import EventLog

Viewer = Callable[[Snapshot | Update | Progress], None]

_PAGE_EVENTS = 1_000  # A long log is never in memory as a whole.


class Conversation:
    def __init__(self, id: str, log: EventLog) -> None:
        self.id = id
        self.state = State()
        self.turns = Turns()
        self.lock = RLock()
        self.deleted = False
        self._log = log
        self._progress: Progress | None = None
        self._speed: float | None = None  # It stays up between passes, and is the same in each tab.
        self._viewers: list[Viewer] = []
        self._followers: list[Callable[[events.Event], None]] = []
        self.catch_up()

    @property
    def is_watched(self) -> bool:
        return bool(self._viewers)

    def commit(self, event: events.Event) -> None:
        with self.lock:
            if self.deleted:
                raise NotFound("This conversation was deleted.")
            self._log.append(self.id, event)
            self._fold(event)

    def catch_up(self) -> None:
        """Folds what another process, such as `webide run`, has added to the log."""
        with self.lock:
            while page := self._log.read(self.id, self.state.seq, _PAGE_EVENTS):
                for event in page:
                    self._fold(event)

    def show(self, progress: Progress | None) -> None:
        with self.lock:
            self._progress = progress
            if progress and progress.tokens_per_second:
                self._speed = progress.tokens_per_second
            self._publish(self._current_progress())

    def say(self, activity: Activity, text: str) -> None:
        self.show(Progress(activity=activity, text=text, context_tokens=self.state.context_tokens))

    def watch(self, viewer: Viewer) -> Callable[[], None]:
        """Sends a snapshot, then every change. `viewer` runs under the lock and must not block."""
        with self.lock:
            viewer(
                Snapshot(
                    conversation=self.id,
                    seq=self.state.seq,
                    cards=tuple(self.state.transcript.cards.values()),
                    run=self.state.run_state,
                    progress=self._current_progress(),
                )
            )
            self._viewers.append(viewer)

        def unwatch() -> None:
            with self.lock:
                self._viewers.remove(viewer)

        return unwatch

    def follow(self, follower: Callable[[events.Event], None]) -> None:
        """Hands over each new event itself."""
        with self.lock:
            self._followers.append(follower)

    def _current_progress(self) -> Progress:
        progress = self._progress or Progress(context_tokens=self.state.context_tokens)
        return progress.model_copy(update={"tokens_per_second": self._speed})

    def _fold(self, event: events.Event) -> None:
        self.turns.apply(event, self.state.seq + 1)
        if not self._viewers:
            self.state.apply(event)
        else:
            before = self.state.run_state
            changes = self.state.apply(event)
            after = self.state.run_state
            run = after if after != before else None
            self._publish(
                Update(conversation=self.id, seq=self.state.seq, changes=changes, run=run)
            )
        for follower in self._followers:
            follower(event)

    def _publish(self, notice: Update | Progress) -> None:
        for viewer in self._viewers:
            viewer(notice)
