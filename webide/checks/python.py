"""Python: does it compile, and is every name that it uses defined?"""

import ast
import warnings

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName

from webide.checks.fault import Fault, quoting


def check_python(text: str) -> list[Fault]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Or they land in the user's terminal.
            compile(text, "<checked>", "exec", dont_inherit=True)  # Finds more than the parser.
            tree = ast.parse(text)
    except SyntaxError as error:
        return [quoting(text, error.lineno, f"{type(error).__name__}: {error.msg}")]
    except ValueError as error:  # A null character, before Python 3.12.
        return [Fault(None, f"SyntaxError: {error}.")]
    return _undefined_names(tree)


def _undefined_names(tree: ast.Module) -> list[Fault]:
    first_use: dict[str, int] = {}
    # Under this file name pyflakes also allows `__path__`.
    for message in Checker(tree, filename="__init__.py").messages:
        if isinstance(message, UndefinedName):
            (name,) = message.message_args
            first_use[name] = min(message.lineno, first_use.get(name, message.lineno))
    return [
        Fault(line, f"`{name}` is not defined or imported.", "undefined_name")
        for name, line in first_use.items()
    ]
