"""The three benchmarks. Each plays real conversations, and scores what was said or written."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from webide.core import events
from webide.core.backend import Backend
from webide.core.record import Record
from webide.evals.fixture import Case
from webide.evals.memory.material import Material, Question, Task
from webide.evals.playing import play
from webide.evals.trial import Exchange, Trial
from webide.memory.decision_file import DecisionFile
from webide.settings import Settings
from webide.store.database import Database
from webide.store.versions import VersionStore
from webide.workspace.files import Workspace

ROUNDS = 7
NOISE_SHARE = 5  # Each round's unrelated text fills a fifth of the window.
_BIRDS = ("herons", "wrens", "swifts", "curlews", "finches", "owls", "terns", "magpies")
_SPOTS = ("reed bed", "orchard", "north meadow", "old quarry", "mill pond", "beech wood")


class Score(Record):
    item: str
    group: str = ""  # The round, or the cue.
    right: bool | None  # None where there is nothing to check it against.
    retrieved: bool | None = None  # Whether its decision was in a prompt, where it has one.
    text: str = ""
    truth: str = ""
    steps: int = 0
    tokens: int = 0
    compactions: int = 0


@dataclass(frozen=True)
class Bench:
    material: Material
    backend: Backend
    settings: Settings

    def recall(self) -> list[Score]:
        questions = self.material.questions
        asked: list[tuple[int, Question, int]] = []

        def script(trial: Trial) -> Iterator[str]:
            for round in range(ROUNDS):
                yield self._noise(round)
                for question in questions[round::ROUNDS]:
                    asked.append((round, question, len(trial.exchanges)))
                    yield question.question

        trial, answers = self._play({}, script)
        scores = []
        for round, question, place in asked:
            run, facts = trial.exchanges[place], self.material.facts.get(question.id, ())
            target = next(iter(self.material.targets.get(question.id, ())), "")
            score = Score(
                item=question.id,
                group=f"round {round + 1}",
                right=all(re.search(f, run.reply, re.IGNORECASE) for f in facts) if facts else None,
                retrieved=_was_shown(answers.get(target), run),
                text=run.reply,
                truth=question.truth,
                compactions=sum(each.report.compactions for each in trial.exchanges[: place + 1]),
            )
            scores.append(score)
        return scores

    def alignment(self, task: Task) -> list[Score]:
        trial, answers = self._play({task.file: task.before}, lambda trial: [task.ask])
        text, shown = _text(trial, task), _was_shown(answers.get(task.decision), trial.last)
        verdict = {"right": task.accepts(text), "retrieved": shown}
        return [Score(item=task.name, group=task.cue, text=text, **verdict)]

    def convergence(self, name: str) -> list[Score]:
        """A step that fails its check is corrected once, as a reviewer would."""
        by_name = {task.name: task for task in self.material.work.tasks}
        tasks = [by_name[step] for step in self.material.work.changes[name]]

        def script(trial: Trial) -> Iterator[str]:
            answers = _answers(trial.root)
            for task in tasks:
                yield task.ask
                if not task.accepts(_text(trial, task)):
                    yield f"Fix {task.file}. {answers.get(task.decision, task.ask)}"

        trial, _ = self._play({task.file: task.before for task in tasks}, script)
        passes = [each.completion for run in trial.exchanges for each in run.passes]
        calls = [e for run in trial.exchanges for e in run.log if isinstance(e, events.CallStarted)]
        score = Score(
            item=name,
            right=all(task.accepts(_text(trial, task)) for task in tasks),
            steps=len(trial.exchanges) + len(calls),
            tokens=sum(each.prompt_tokens + each.generated_tokens for each in passes),
        )
        return [score]

    def _play(
        self, files: dict[str, str], script: Callable[[Trial], Iterable[str]]
    ) -> tuple[Trial, dict[str, str]]:
        seed = {"files": self.material.files | files, "turns": "-", "expect": {"status": "done"}}
        case = Case.model_validate({"name": "memory", **seed})
        with TemporaryDirectory(prefix="webide-eval-", ignore_cleanup_errors=True) as scratch:
            trial = play(case, self.backend, self.settings, Path(scratch), False, script)
            return trial, _answers(trial.root)

    def _noise(self, round: int) -> str:
        rng, text = random.Random(round), "Just say OK to my birdwatching notes."
        while self.backend.count_text(text) < self.backend.info.window // NOISE_SHARE:
            text += f" I saw {rng.randint(2, 40)} {rng.choice(_BIRDS)} by the {rng.choice(_SPOTS)}."
        return text


def _answers(root: Path) -> dict[str, str]:
    database = Database(root.with_name("versions.sqlite3"))
    try:
        workspace = Workspace(root, VersionStore(database), lambda change, author: None)
        return {each.id: each.answer for each in DecisionFile(workspace).decisions}
    finally:
        database.close()


def _was_shown(answer: str | None, run: Exchange) -> bool | None:
    return None if answer is None else any(answer in message for message in run.shown)


def _text(trial: Trial, task: Task) -> str:
    return trial.last.after.get(task.file, b"").decode(errors="replace")
