"""Does a file parse? Nothing is executed, and a file of an unknown kind has no problems."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from webide.checks import data
from webide.checks.css import check_css
from webide.checks.fault import Fault
from webide.checks.html import check_html
from webide.checks.javascript import check_javascript, check_typescript
from webide.checks.python import check_python, check_stub
from webide.core.outcome import Problem

MAX_PROBLEMS = 10

# The tools that read these files allow comments and trailing commas.
_JSON_WITH_COMMENTS = """*.jsonc *.code-workspace *[tj]sconfig*.json .vscode/*.json
    .zed/*.json *devcontainer*.json .*rc.json .babelrc .swcrc deno.json turbo.json nx.json
    biome.json cspell.json typedoc.json tslint.json tsdoc*.json api-extractor*.json rush.json
    renovate.json pyrightconfig.json appsettings*.json launchsettings.json
    *language-configuration.json"""

# The first check with a pattern that matches the path.
_CHECKS: dict[str, Callable[[str], list[Fault]]] = {
    "*.py *.pyw": check_python,
    "*.pyi": check_stub,
    "*.js *.[cm]js *.jsx": check_javascript,
    "*.d.ts *.d.[cm]ts *.d.*.ts": partial(check_typescript, declarations=True),
    "*.ts *.[cm]ts": check_typescript,
    "*.tsx": partial(check_typescript, jsx=True),
    "*.html *.htm": check_html,
    "*.css": check_css,
    _JSON_WITH_COMMENTS: data.check_json_with_comments,
    "*.json *.webmanifest *.geojson *.ipynb": data.check_json,
    "*.jsonl *.ndjson": data.check_json_lines,
    "*.toml": data.check_toml,
    "*.yaml *.yml": data.check_yaml,
    "*.xml *.svg *.xhtml *.xsd *.xsl *.xslt *.rss *.atom *.csproj": data.check_xml,
}


def check_syntax(path: str, text: str) -> list[Problem]:
    """The first problems, in line order. HTML may be a fragment, such as one section."""
    name = PurePosixPath(path.lower())
    check = next((_CHECKS[globs] for globs in _CHECKS if any(map(name.match, globs.split()))), None)
    if check is None:
        return []
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        faults = check(re.sub("[\ud800-\udfff]", "\ufffd", text))  # Parsers take UTF-8.
    except (RecursionError, MemoryError):  # Python's parser raises either.
        faults = [Fault(None, "It is nested too deeply to be parsed.")]
    return [
        Problem(path=path, kind=fault.kind, message=fault.message, line=fault.line)
        for fault in sorted(faults, key=lambda fault: fault.line or 0)[:MAX_PROBLEMS]
    ]
