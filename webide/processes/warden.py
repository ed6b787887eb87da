"""The parent of a sandboxed command. It sets the limits, and lets nothing outlive the command.

A script for `python -I -S`, outside the sandbox, so that it starts quickly and the command cannot
signal it. It ends everything when the command exits, or when the lifeline closes: a pipe that
webide holds, and that therefore also closes when webide is killed.

    warden.py LIFELINE MEMORY FILE_SIZE [r:PATH | w:PATH]... -- COMMAND...

With any path, the command runs under Landlock and reaches only those paths.
"""

# ruff: noqa: PTH112, PTH123, SIM105 (pathlib and contextlib would double the start-up)

import _thread
import ctypes
import os
import resource
import struct
import sys
import time

CANNOT_START = 127

_KILL = 9
_SPARE_THREADS = 2048
_PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 22, 36, 38
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _IO_URING_SETUP = 444, 445, 446, 425
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
# Each processor's AUDIT_ARCH and its number for socket().
_SYSTEM_CALLS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _limit(which: int, most: int) -> None:
    hard = resource.getrlimit(which)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(which, (most, most))


def _set_limits(memory: int, file_size: int) -> None:
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, file_size)
    if sys.platform == "linux":
        # Not RLIMIT_AS: Node reserves far more addresses than it uses.
        _limit(resource.RLIMIT_DATA, memory)
        # This limit counts all of the user's threads, so it is set above those that exist.
        with open("/proc/loadavg") as load:
            threads = int(load.read().split()[3].partition("/")[2])
        _limit(resource.RLIMIT_NPROC, threads + _SPARE_THREADS)


def _landlock(rules: list[str]) -> None:
    version = _call("syscall", _CREATE_RULESET, None, 0, 1)
    if version < 3:
        raise OSError("this kernel's Landlock cannot stop a file from being emptied")
    every_right = (1 << 15) - 1
    signals_and_abstract_sockets = 3 if version >= 6 else 0
    handled = struct.pack("QQQ", every_right, 0, signals_and_abstract_sockets)
    ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for rule in rules:
        rights = (
            every_right & ~_MAKE_DEVICES if rule[0] == "w" else _EXECUTE | _READ_FILE | _READ_DIR
        )
        if not os.path.isdir(rule[2:]):
            rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
        place = os.open(rule[2:], os.O_PATH)
        _call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, place), 0)
        os.close(place)
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    # Root keeps its user id, and loses its powers: version 3, this process, three empty sets.
    _call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))


def _deny_sockets() -> None:
    """Landlock alone leaves UDP and Unix sockets open, and with them Docker and the desktop."""
    architecture, socket = _SYSTEM_CALLS[os.uname().machine]
    load, if_equal, if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    program = [  # Classic BPF: operation, steps skipped if true, steps skipped if false, operand.
        (load, 0, 0, 4),
        (if_equal, 0, 5, architecture),
        (load, 0, 0, 0),
        (if_at_least, 3, 0, 0x40000000),  # The x32 numbers.
        (if_equal, 2, 0, socket),
        (if_equal, 1, 0, _IO_URING_SETUP),  # A ring can open sockets too.
        (answer, 0, 0, 0x7FFF0000),  # Allowed.
        (answer, 0, 0, 0x00050000 | 100),  # ENETDOWN.
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    _call("prctl", _PR_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)))


def _become(command: list[str], memory: int, file_size: int, rules: list[str]) -> None:
    try:
        os.setsid()
        _set_limits(memory, file_size)
        os.get_exec_path()  # It imports a module, which cannot be read once Landlock is on.
        if rules:
            _landlock(rules)
            _deny_sockets()
        for ignored_by_python in (13, 25):  # SIGPIPE and SIGXFSZ, back to their defaults.
            _libc.signal(ignored_by_python, None)
        os.execvp(command[0], command)
    except Exception as error:
        print(f"{command[0]} could not be started: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(CANNOT_START)


def _kill_with_group(pid: int) -> None:
    for target in (-pid, pid):
        try:
            os.kill(target, _KILL)
        except OSError:
            pass


def _children() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        try:
            with open(f"/proc/{name}/stat", "rb") as status:
                if int(status.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
        except (OSError, IndexError):
            pass
    return found


def _end_orphans() -> None:
    """On Linux every orphan becomes this process's child, even one that left the session."""
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    _kill_with_group(child)
                time.sleep(0.002)
    except ChildProcessError:
        pass


def main(arguments: list[str]) -> int:
    lifeline, memory, file_size = map(int, arguments[:3])
    divide = arguments.index("--")
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":
        _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    child = os.fork()
    if child == 0:
        _become(arguments[divide + 1 :], memory, file_size, arguments[3:divide])

    def end_with_the_lifeline() -> None:
        os.read(lifeline, 1)
        _kill_with_group(child)

    _thread.start_new_thread(end_with_the_lifeline, ())
    while (ended := os.wait())[0] != child:
        pass
    try:
        os.killpg(child, _KILL)
    except OSError:
        pass
    _end_orphans()
    code = os.waitstatus_to_exitcode(ended[1])
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    os._exit(main(sys.argv[1:]))
