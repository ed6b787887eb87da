"""Runs a changed Python script in the ways that the request shows, one after the other.

Nobody has said what they must print, so only a crash, a wait or a refusal counts, and nothing is
verified.
"""

import json
import re
import shlex
from contextlib import suppress

from webide.agent import task_prompt
from webide.agent.run import Doing, Run
from webide.agent.verify.verdict import Change, Level, Verdict, fault
from webide.context.passages import both_ends
from webide.core.grammar import one_of
from webide.tools.phrases import counted, one_line

MOST_COMMANDS = 6
SECONDS = 3  # For each. A server runs longer, which is no fault.
_COMMAND = re.compile(
    r"`(?:\$ )?python3? ([^`\n]+)`|^\s*\$ python3? (.+)$"
    # A quote that opens an argument does not end the command.
    r'|["“]python3? ([^"“”\n]*[^"“”\s=])["”](?=[\s.,;:!?)]|$)',
    re.MULTILINE,
)
_PLACEHOLDER = re.compile(r"<\w[^<>]*>|\[[\w -]+\]|\.\.\.")
# What the user would have supplied.
_LACKS_INPUT = ("EOFError", "ModuleNotFoundError", "PermissionError", "OSError")
_DRIVER = """
import json, subprocess, sys
for arguments in json.load(sys.stdin):
    try:
        done = subprocess.run([sys.executable, *arguments], input="", capture_output=True,
                              text=True, errors="replace", timeout={seconds})
        print(json.dumps(done.stderr[-4000:]), flush=True)
    except subprocess.TimeoutExpired:
        break
"""


def check(run: Run, change: Change) -> Verdict:
    commands = [each for each in _commands(change.words) if each[0] in change.after][:MOST_COMMANDS]
    if not commands or not run.may_run_checks():
        return Verdict()
    run.show(Doing("checking", f"Running {commands[0][0]}"))
    driver, seconds = _DRIVER.format(seconds=SECONDS), SECONDS * (len(commands) + 1)
    done = run.bench.run_python(change.after, driver, stdin=json.dumps(commands), seconds=seconds)
    outputs = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
    faults = []
    for command, errors in zip(commands, outputs, strict=False):
        if errors and _is_meant_to_fail(run, change.words, commands, command):
            continue
        error = errors.strip().rpartition("\n")[2]
        said = f"`python {shlex.join(command)}`"
        if error.startswith("EOFError") and command[1:]:
            message = f"{said} waits for typed input. It should use its arguments, in sys.argv."
            faults.append(fault(Level.FAILS, command[0], "waits", message))
        elif errors.startswith("usage:") and ": error: " in error:
            message = f"{said} is refused: {one_line(error, 200)}"
            faults.append(fault(Level.FAILS, command[0], "refuses", message))
        elif "Traceback (most recent call last)" in errors and not _lacks_input(
            change.words, error
        ):
            message = f"{said} crashes: {one_line(error, 200)}"
            faults.append(fault(Level.FAILS, command[0], "crash", message))
    found = counted(len(faults), "problem") if faults else "no errors in the code"
    tried = (f"Ran {counted(len(outputs), 'command')} from the request: {found}.",)
    return Verdict(tried * bool(outputs), tuple(faults))


def _is_meant_to_fail(run: Run, words: str, commands: list[list[str]], one: list[str]) -> bool:
    """The model's reading of the request."""
    lines = [shlex.join(["python", *each]) for each in commands]
    grammar = f'root ::= " none" | ("\\n- " {one_of(lines)}){{1,{len(lines)}}}'
    task = both_ends(words, run.budget.within(run.budget.window // 3))
    answer = task_prompt.ask(run, "refusals", grammar, "Meant to be rejected:", task=task)
    return lines[commands.index(one)] in task_prompt.listed_lines(answer)


def _lacks_input(words: str, error: str) -> bool:
    """A file that the request names may be the user's to supply. Any other is the program's own."""
    names_it = error.rstrip("'").rpartition("'")[2] in words
    return error.startswith(_LACKS_INPUT) or (error.startswith("FileNotFoundError") and names_it)


def _commands(words: str) -> list[list[str]]:
    found = []
    for forms in _COMMAND.findall(words):
        with suppress(ValueError):
            found.append(shlex.split("".join(forms)))
    return [each for each in found if each and not _PLACEHOLDER.search(" ".join(each))]
