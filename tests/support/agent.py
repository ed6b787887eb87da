"""A real project, log and runner around a scripted model.

Use the `agent` fixture of this module: `agent(*replies, window=1024)` opens the project in
`agent.root`, and a second call opens it again, as a restart would.
"""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from tests.support.scripted import ScriptedBackend
from webide.agent.page_checks import PageChecks
from webide.core import events
from webide.engine.fixed_source import FixedSource
from webide.settings import Settings
from webide.store.log import EventLog
from webide.wiring import open_project

TIMEOUT_SECONDS = 60
SCRIPT_OPTIONS = ("window", "parameters", "seconds_per_token", "seconds_per_read", "pass_tokens")


class Script(ScriptedBackend):
    """`pass_tokens` cuts every body and reply into passes. `on_said` hears all text so far."""

    def __init__(self, replies, pass_tokens=None, **options):
        super().__init__(replies, **options)
        self.said = ""
        self.on_said = lambda said: None
        self._pass_tokens = pass_tokens

    def generate(self, request, listener, cancel):
        def on_text(text):
            complete = listener.on_text(text)
            self.said += text
            self.on_said(self.said)
            return complete

        if self._pass_tokens and not request.grammar:
            request = replace(request, max_tokens=min(request.max_tokens, self._pass_tokens))
        return super().generate(request, replace(listener, on_text=on_text), cancel)


class Agent:
    """The latest conversation, or a new one. Questions get `answer`; with None they stay open."""

    def __init__(self, root, settings, backend, answer, new):
        self.root = root
        self.backend = backend
        self.project = open_project(root, settings, FixedSource(backend))
        self.project.trust.grant_for_process()
        self.runner = self.project.new_conversation() if new else self.project.conversation()
        self.state = self.runner.state
        self.events = []
        self.runner.conversation.follow(self.events.append)
        if answer:
            self.runner.approver = lambda approval: answer

    def ask(self, request="Go ahead.", mode=None):
        """Runs to the end and returns the report. None resumes."""
        self.runner.send(request, mode=mode)
        return self.finish()

    def resume(self):
        return self.ask(None)

    def finish(self):
        assert self.runner.wait(TIMEOUT_SECONDS), "The run did not end."
        assert not self.state.running
        return self.state.last_run

    def stop_after(self, text):
        """Presses Stop, once, as soon as the model has said `text`."""

        def on_said(said):
            if text in said:
                self.backend.on_said = lambda said: None
                self.runner.stop()

        self.backend.on_said = on_said

    def kill(self):
        """From here on nothing reaches the log, as when the process dies."""
        self.project._database.close()

    def stored(self):
        return EventLog(self.project._database).read(self.runner.conversation.id)

    def when(self, kind, action):
        """Calls `action(event)` as each event of that kind is committed."""
        self.runner.conversation.follow(lambda event: isinstance(event, kind) and action(event))

    def logged(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def cards(self, kind):
        return [card for card in self.state.transcript.cards.values() if card.kind == kind]

    def text(self, path):
        return (self.root / path).read_bytes().decode()

    @property
    def outcomes(self):
        return [event.outcome for event in self.logged(events.CallFinished)]

    @property
    def prompts(self):
        """Each pass's prompt, as the model reads it."""
        return [flat(request.prompt) for request, _ in self.backend.passes]

    def close(self):
        self.project.close()


def flat(prompt):
    turns = "".join(f"<{message.role}>{message.content}" for message in prompt.messages)
    return f"{turns}<assistant>{prompt.prefill}"


class Opener:
    def __init__(self, folder, stack):
        self.root = folder / "project"
        self.home = folder / "home"
        self.root.mkdir(parents=True)
        self._stack = stack

    def __call__(self, *replies, backend=None, answer="deny", new=False, **options):
        """Other options go to the script if they are its own, and else to the settings."""
        script = {name: options.pop(name) for name in SCRIPT_OPTIONS if name in options}
        defaults = {"home": self.home, "strategy": "stream", "render_pages": False}
        backend = backend or Script(replies, **script)
        agent = Agent(self.root, Settings(**defaults | options), backend, answer, new)
        self._stack.callback(agent.close)
        return agent

    def plant(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())


@pytest.fixture
def agent(tmp_path, checker, monkeypatch):
    own = PageChecks._browser

    def shared(checks):
        """Starting a browser for each run costs more than its checks. tests/e2e still does."""
        return checker if checks._settings.chromium == checker._settings.chromium else own(checks)

    monkeypatch.setattr(PageChecks, "_browser", shared)
    with ExitStack() as stack:
        yield Opener(tmp_path, stack)
