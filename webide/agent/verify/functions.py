"""Loads each changed Python module, and calls its changed functions on the user's examples."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from webide.agent.run import Doing, Run
from webide.agent.verify import examples, probe
from webide.agent.verify.literals import Example
from webide.agent.verify.scripts import Facts, facts_from
from webide.agent.verify.verdict import Change, Level, Verdict, fault
from webide.checks.tests.bench import is_test_file
from webide.core.tally import DISPUTED
from webide.outlines.pieces import language
from webide.tools.phrases import counted

MOST_MODULES = 8
MOST_FUNCTIONS = 20
SECONDS = 12
WRONG_RESULT = "wrong_result"
# Whatever the input was, these show a fault in the code.
_SLIPS = ("NameError", "UnboundLocalError", "NotImplementedError", "RecursionError", "never ends")


def check(run: Run, change: Change) -> Verdict:
    paths = [path for path in change.after if language(path) == "python" and not is_test_file(path)]
    if not paths or not run.may_run_checks():
        return Verdict()
    return sum((_check_module(run, change, path) for path in paths[:MOST_MODULES]), Verdict())


def failure_now(run: Run, path: str, name: str, words: str) -> str:
    """An example that the function fails as it stands, if there is one."""
    function = examples.function_in(run.peek(path), name) if language(path) == "python" else None
    if not (function and run.may_run_checks()):
        return ""
    given = [*_wishes(run, {}, path, function, words), *examples.documented(run, function)]
    loading, *results = _probe(run, {}, path, given) if given else [{}]
    return next(iter(_failures(given, results)), "") if "loaded" in loading else ""


def loading_error(run: Run, files: Mapping[str, str | None], path: str) -> str:
    loading = _probe(run, files, path, [])[0]
    return "" if "loaded" in loading else str(loading.get("error") or loading["cannot"])


def _failures(given: list[Example], results: list[Facts]) -> list[str]:
    return [
        f"{example.call} should return {example.result}, but it "
        + (facts.get("raised") or f"returns {facts['gave']}")
        for example, facts in zip(given, results, strict=True)
        if not facts.get("right")
    ]


def _check_module(run: Run, change: Change, path: str) -> Verdict:
    given, inputs = _trials(run, change, path)
    run.show(Doing("checking", f"Running {path}"))
    loading, *results = _probe(run, change.after, path, [*given, *inputs])
    if "loaded" not in loading:
        why = f"loading it raises {loading['error']}" if "error" in loading else loading["cannot"]
        is_old = change.before[was := change.moved.get(path, path)] is not None
        if "loaded" in _probe(run, change.before, was, [])[0] if is_old else "error" in loading:
            return Verdict(
                faults=(fault(Level.BREAKS, path, "load", f"{path} does not run: {why}"),)
            )
        # An attempt that can be tried is better, as the module that it needs may be made up.
        doubt = fault(Level.DOUBTFUL, path, "unloaded", f"{path} cannot be tried: {why}.")
        planned = {PurePosixPath(part.path).stem for part in run.history.plan}
        is_doubted = not is_old and "missing" in loading and loading["missing"] not in planned
        return Verdict((f"{path} could not be run here: {why}.",), (doubt,) * is_doubted)
    verdict = _on_examples(path, given, results[: len(given)])
    if loading["prints"] and _loaded_quietly(run, change, path):
        noise = fault(Level.DOUBTFUL, path, "prints", f"Importing {path} now prints something.")
        verdict += Verdict(faults=(noise,))
    outcomes = list(zip(inputs, results[len(given) :], strict=True))
    slips = [
        fault(Level.INERT, path, "raises", f"{each.call} {facts['raised']}")
        for each, facts in ([] if given else outcomes)
        if any(slip in facts.get("raised", "") for slip in _SLIPS)
    ]
    behaviour = tuple(f"{each.call} gives {facts.get('gave')}" for each, facts in outcomes)
    tried = () if given else (f"Loaded {path}.",)
    return verdict + Verdict(tried, tuple(slips[:1]), behaviour=behaviour)


def _loaded_quietly(run: Run, change: Change, path: str) -> bool:
    """Before it gained a function. A small model likes to follow one with a demonstration."""
    has_new = any(each.is_new for each in examples.changed_functions(change, path))
    if not (has_new and change.before[path]):
        return False
    return _probe(run, change.before, path, [])[0].get("prints") is False


def _trials(run: Run, change: Change, path: str) -> tuple[list[Example], list[Example]]:
    """The user's examples, and inputs whose right results nobody has given."""
    given: list[Example] = []
    inputs: list[Example] = []
    functions = examples.changed_functions(change, path)[:MOST_FUNCTIONS]
    for function in functions:
        # Where several functions changed, each has only the lines that name it.
        own = [line for line in change.words.split("\n") if function.name in line]
        words = change.words if len(functions) == 1 else "\n".join(own)
        asked = _wishes(run, change.before, path, function, words)
        found = [*examples.documented(run, function), *asked]
        given += found
        if change.is_final or run.policy.candidates == 1:
            continue
        if not found and function.is_new and function.parameters and len(functions) == 1:
            found = examples.ordinary_inputs(run, function, change.words)
            inputs += found
        inputs += examples.variants(found)
    return given, inputs


def _wishes(
    run: Run, before: Mapping[str, str | None], path: str, function: examples.Function, words: str
) -> list[Example]:
    """The request's examples. Where all held already, they are the fault being reported."""
    held: list[str | None] = []
    for _ in range(2):
        asked = examples.transcribed(run, function, words, held)
        if not asked or function.is_new:
            return asked
        results = dict(zip(asked, _probe(run, before, path, asked)[1:], strict=True))
        if wishes := [each for each, facts in results.items() if not facts.get("right")]:
            calls = {each.call for each in wishes}
            return wishes + [replace(e, is_unsure=True) for e in asked if e.call not in calls]
        held += [each.result for each in asked]
    return []


def _on_examples(path: str, given: list[Example], results: list[Facts]) -> Verdict:
    if not given:
        return Verdict()
    faults = [
        fault(Level.DOUBTFUL, path, DISPUTED, message)
        if example.is_unsure
        else fault(Level.FAILS, path, WRONG_RESULT, message)
        for example, facts in zip(given, results, strict=True)
        for message in _failures([example], [facts])
    ]
    ran = frozenset((path, n) for facts in results if facts.get("right") for n in facts["lines"])
    passed = len(given) - len(faults)
    verb = "holds" if passed == 1 else "hold"
    tried = f"{passed} of {counted(len(given), 'example')} for {path} {verb}."
    return Verdict((tried,), tuple(faults), ran)


def _probe(
    run: Run, files: Mapping[str, str | None], path: str, calls: list[Example]
) -> list[Facts]:
    """How the loading went, then one result for each call."""
    job = {"path": path, "calls": [(each.call, each.result) for each in calls]}
    told = facts_from(run, files, probe, job, SECONDS)[0]
    told = told or [{"cannot": "it does not finish loading, as a server would not"}]
    return (told + [{"raised": "never ends"}] * len(calls))[: 1 + len(calls)]
