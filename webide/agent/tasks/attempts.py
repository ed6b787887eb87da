"""Propose, verify, keep: tries candidates until one passes or the effort is spent."""

import time
from collections.abc import Sequence
from contextlib import closing

from webide.agent import steps
from webide.agent.run import Doing, Run
from webide.agent.tasks import drafts, shortcuts
from webide.agent.tasks.locate import source_at
from webide.agent.tasks.task import Candidate, Source, Task
from webide.agent.verify.judging import judge
from webide.agent.verify.routes import ELSEWHERE
from webide.agent.verify.verdict import Change, Level, Verdict, fault
from webide.core import events
from webide.core.call_syntax import Head, head_for
from webide.core.candidates import Splice
from webide.core.errors import WebideError
from webide.core.tally import DISPUTED
from webide.files.lines import diff, split_lines
from webide.files.merge import merge
from webide.tools.phrases import one_line

MOST_FOR_A_DOUBT = 3  # Candidates. A doubt may be unfounded, so it does not get the whole effort.
MOST_TO_AGREE = 3  # Passing candidates.
SHORT_TASK = 800  # Tokens. For a longer one, a second opinion costs too much.
LATE = 12  # Attempts before a fork that passes. A fork changes one line, so it is seldom lucky.
MOST_REPEATS = 2  # Beyond one for each candidate. Then the model has nothing else to say.


def carry_out(run: Run, task: Task) -> Candidate | None:
    """Ends the task's call, and returns the candidate that was kept."""
    tried: list[Candidate] = []
    policy, began = run.policy, time.monotonic()
    with run.allowance(policy.candidates * task.tokens, policy.seconds):
        with closing(task.propose(tried)) as candidates:  # Some may still be in the writing.
            for candidate in candidates:
                _judge(run, task, candidate, tried)
                pace = (time.monotonic() - began) / sum(each.support for each in tried)
                if _is_settled(run, task, tried) or not run.can_afford(task.tokens // 2, pace):
                    break
                run.show(Doing("retrying", f"Trying {candidate.source.path} again"))
        for revise in task.revisers if policy.candidates > 1 else ():
            best = best_of(tried)
            if best and not best.verdict.has(Level.BREAKS) and (revised := revise(best)):
                _judge(run, task, revised, tried)
    best = best_of(tried)
    if not best:
        return None
    # A new file with faults is worth more than none. A change that breaks what worked is not.
    is_new = best.is_complete and not best.source.text.strip() and best.text.strip()
    is_pointless = task.must_mend and best.verdict.has(Level.FAILS) and not best.verdict.mended
    if is_pointless or (best.verdict.has(Level.BREAKS) and not is_new):
        _keep_none(run, task.head, best, len(tried))
        return None
    best.verdict += _dispute(best, tried) + task.doubt(best)
    return best if keep(run, task.head, best) else None


def _dispute(best: Candidate, tried: Sequence[Candidate]) -> Verdict:
    """Passing proves little where as many attempts pass and behave otherwise, or where one attempt
    among several happens to.
    """
    own = best.verdict
    if own.has(Level.INERT) or not (own.ran and own.behaviour) or (own.mended and best.is_fork):
        return Verdict()
    equals = [each for each in tried if each.verdict.rank == own.rank and each.verdict.behaviour]
    rivals = [each for each in equals if not own.agrees_with(each.verdict)]
    agreement = _agreement(best, tried)
    if sum(each.support for each in rivals) >= agreement:
        others = set(rivals[0].verdict.behaviour)
        case = min((each for each in own.behaviour if each not in others), key=len)
        message = f"Attempts that pass differ on other inputs. Check that {case} is right."
    elif agreement == 1 and tried.index(best) >= (LATE if best.is_fork else 1):
        message = f"No other of the {len(tried)} attempts agrees, so it may pass by chance."
    else:
        return Verdict()
    return Verdict(faults=(fault(Level.DOUBTFUL, best.source.path, DISPUTED, message),))


def best_of(tried: Sequence[Candidate]) -> Candidate | None:
    def order(candidate: Candidate) -> tuple[object, ...]:
        merits = -candidate.revisions, -_agreement(candidate, tried), candidate.lines_replaced
        return not candidate.is_complete, candidate.verdict.rank, *merits

    return min(tried, key=order, default=None)


def _agreement(candidate: Candidate, tried: Sequence[Candidate]) -> int:
    """How many equally good candidates behave as this one does, itself included."""
    own = candidate.verdict
    return sum(
        each.support
        for each in tried
        if each is candidate or own.agrees_with(each.verdict)
        if each.verdict.rank == own.rank
    )


def _is_settled(run: Run, task: Task, tried: list[Candidate]) -> bool:
    best, count = best_of(tried), sum(each.support for each in tried)
    assert best
    if run.policy.candidates == 1 or count >= 2 * len(tried) + MOST_REPEATS:
        return True
    if any(each.problem.kind != ELSEWHERE for each in best.verdict.faults):
        sound = sum(each.support for each in tried if not each.verdict.has(Level.INERT))
        return sound >= MOST_FOR_A_DOUBT or (sound > 0 and count >= run.policy.candidates)
    # Work that passes at once is taken at its word. A later sample may be only lucky.
    wants_second = run.policy.seeks_agreement or (count > 1 and task.tokens <= SHORT_TASK)
    if best.verdict.faults or not (best.verdict.behaviour and wants_second):
        return True
    passing = sum(each.support for each in tried if not each.verdict.faults)
    first = next(each for each in tried if not each.verdict.faults)
    is_rare = len(tried) - tried.index(first) > run.policy.candidates * 2 // 3
    return _agreement(best, tried) > 1 or passing >= MOST_TO_AGREE or is_rare


def _judge(run: Run, task: Task, candidate: Candidate, tried: list[Candidate]) -> None:
    twins = (each for each in tried if each.is_complete == candidate.is_complete)
    if twin := next((each for each in twins if each.files == candidate.files), None):
        twin.support += 1
        return
    source = candidate.source
    drafts.settle(
        run, drafts.step_for(run, task.head, source), source, candidate.text, candidate.written
    )
    before = {each.path: each.text if each.hash else None for each in candidate.files}
    change = Change(before, {each.path: text for each, text in candidate.files.items()}, task.words)
    if not candidate.is_complete:
        candidate.verdict = _unusable(source, "unfinished", "It did not come to an end.")
    elif all(
        each.hash and text.strip() == each.text.strip() for each, text in candidate.files.items()
    ) or (task.has_failure and all(map(change.runs_as_before, before))):
        candidate.verdict = _unusable(source, "unchanged", "The change was not made.")
    else:
        run.show(Doing("checking", f"Checking {source.path}"))
        candidate.verdict += judge(run, change)
        passes = candidate.verdict.ran and not candidate.verdict.has(Level.FAILS)
        if task.has_failure and passes:
            candidate.verdict += shortcuts.doubts(run, candidate)
    tried.append(candidate)
    candidate.number = len(run.history.candidates) + 1
    run.commit(
        events.CandidateJudged(
            number=candidate.number,
            how=candidate.how,
            splices=tuple(_splice(each, text) for each, text in candidate.files.items()),
            tried=candidate.verdict.tried,
            failure=candidate.verdict.failure,
            is_usable=not candidate.verdict.has(Level.UNUSABLE),
            is_best=best_of(tried) is candidate,
            first=tried[0].number,
        )
    )


def _unusable(source: Source, kind: str, message: str) -> Verdict:
    return Verdict(faults=(fault(Level.UNUSABLE, source.path, kind, message),))


def _splice(source: Source, text: str) -> Splice:
    lines = split_lines(text)
    hunks = diff(source.lines, lines)
    start, stop = (hunks[0].old_start, hunks[-1].old_end) if hunks else (0, 0)
    new = "".join(lines[start : hunks[-1].new_end]) if hunks else ""
    old = "".join(source.lines[start:stop])
    return Splice(path=source.path, base=source.hash, line=start + 1, old=old, new=new)


def keep_instead(run: Run, number: int) -> None:
    """Puts another attempt in the place of the one that was kept. Later edits are merged."""
    attempts = {each.number: each for each in run.history.candidates}
    wanted = attempts[number]
    rivals = [attempts[each] for each in run.history.kept if attempts[each].first == wanted.first]
    held = {splice.path: splice for rival in rivals[-1:] for splice in rival.splices}
    files = {}
    for path, splice in (held | {each.path: each for each in wanted.splices}).items():
        base = run.version(splice.base) or ""
        text = splice.applied_to(base) if splice in wanted.splices else base
        now = source_at(run, path) if run.workspace.current_hash(path) else Source(path)
        was = held[path].applied_to(run.version(held[path].base) or "") if path in held else base
        if (merged := merge(was, text, now.text)).clashes:
            raise WebideError(f"Attempt {number} was not kept: those lines of {path} have changed.")
        files[now] = merged.text()
    keep(run, head_for("edit_file", next(iter(files)).path), Candidate(files, "", number=number))


def keep(run: Run, head: Head, candidate: Candidate) -> bool:
    """Writes its files through the one write path, and says whether all of them landed."""
    last, problems = [*candidate.files][-1], [each.problem for each in candidate.verdict.faults]
    for source, text in candidate.files.items():
        step = drafts.step_for(run, head, source)
        is_copy = source.hash and source is not candidate.source
        drafts.settle(run, step, source, text, "" if is_copy else candidate.written)
        if steps.execute(run, step, {"path": source.path, "content": text}).status != "ok":
            return False
        if source is candidate.source:
            run.commit(events.CandidateKept(number=candidate.number))
        own = [p for p in problems if p.path == source.path]
        own += [p for p in problems if source is last and p.path not in _paths(candidate)]
        steps.note_checked(run, step, own)
    return True


def _paths(candidate: Candidate) -> list[str]:
    return [source.path for source in candidate.files]


def _keep_none(run: Run, head: Head, best: Candidate, count: int) -> None:
    step = drafts.step_for(run, head, best.source)
    run.commit(events.BodyCut(length=0))
    verb = "was left as it was" if best.source.hash else "was not written"
    which = f"The best of {count} attempts" if count > 1 else "The attempt"
    why = one_line(best.verdict.failure, 240)
    steps.fail(run, f"{step.call.subject} {verb}. {which} was no good: {why}")
