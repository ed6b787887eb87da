"""Runs in the sandbox, on the project's Python: visits a Flask app as a person would.

It reads one JSON object, and prints marked lines of JSON: the routes that are no pages, and then
each request that it made.
"""

import io
import json
import sys
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from typing import Any
from urllib.parse import urljoin, urlsplit

MARK = "webide-visit "
MOST_PAGES = 20
MOST_FORMS = 5  # On one page.
# Any other field gets a digit, which passes for a name as well as for a number.
_SAMPLES = {
    **{"email": "a@example.com", "url": "http://example.com", "color": "#112233"},
    **{"date": "2024-01-15", "time": "10:30", "datetime-local": "2024-01-15T10:30"},
}


class Forms(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[tuple[str, str, dict[str, Any]]] = []
        self._select = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: "list[tuple[str, str | None]]") -> None:
        given = {name: value or "" for name, value in attrs}
        name, kind = given.get("name", ""), given.get("type", "")
        if tag == "form":
            method = "POST" if given.get("method", "").upper() == "POST" else "GET"
            self.found.append((method, given.get("action", ""), {}))
        elif self.found and tag == "option" and self._select and given.get("value"):
            self.found[-1][2][self._select] = given["value"]
        elif self.found and name and tag in ("input", "textarea", "select", "button"):
            self._select = name if tag == "select" else ""
            sample = (io.BytesIO(b"1"), "1.txt") if kind == "file" else _SAMPLES.get(kind, "1")
            self.found[-1][2].setdefault(name, given.get("value") or sample)


class Visitor:
    def __init__(self, app: Any) -> None:
        self._app, self._client = app, app.test_client()
        self._blanks: list[str] = []
        self._templates: list[str] = []
        app.config.update(PROPAGATE_EXCEPTIONS=True, TRAP_BAD_REQUEST_ERRORS=True)
        self._watch_templates()

    def _watch_templates(self) -> None:
        """Jinja shows a mistaken name as nothing at all. A key or a message may well be absent."""
        from jinja2.utils import missing

        environment, blanks = self._app.jinja_env, self._blanks

        class Noted(environment.undefined):  # type: ignore[name-defined,misc]
            def __str__(self) -> str:
                owner = self._undefined_obj
                if not (owner is missing or owner is None or isinstance(owner, Mapping)):
                    blanks.append(self._undefined_message)
                return str(super().__str__())

            def __iter__(self) -> Any:
                if self._undefined_obj is missing:
                    blanks.append(self._undefined_message)
                return super().__iter__()

        def loading(name: Any, *more: Any, **options: Any) -> Any:
            self._templates.append(str(name))
            return load(name, *more, **options)

        environment.undefined = Noted
        load, environment.get_template = environment.get_template, loading

    def visit(self, submits: bool) -> "Iterator[dict[str, Any]]":
        rules = [rule for rule in self._app.url_map.iter_rules() if not rule.arguments]
        plain = [rule.rule for rule in rules if "GET" in rule.methods]
        yield {"no_pages": [rule.rule for rule in rules if rule.rule not in plain]}
        pages = {url: self._ask("GET", url, {}) for url in plain[:MOST_PAGES]}
        yield from pages.values()
        sent = False
        for url, page in pages.items() if submits else ():
            for method, action, fields in Forms(page.get("html", "")).found[:MOST_FORMS]:
                if not (target := urlsplit(urljoin(url, action))).scheme and not target.netloc:
                    yield self._submit(method, target.path, fields) | {"form_on": url}
                    sent = True
        for url in pages if sent else ():  # A list that was empty may have something to show now.
            yield self._ask("GET", url, {})

    def _submit(self, method: str, url: str, fields: "dict[str, Any]") -> "dict[str, Any]":
        if not self._app.url_map.bind("").test(url, method):
            return {"request": f"{method} {url}", "unanswered": True}
        return self._ask(method, url, fields)

    def _ask(self, method: str, url: str, fields: "dict[str, Any]") -> "dict[str, Any]":
        from werkzeug.exceptions import BadRequestKeyError, HTTPException

        del self._blanks[:], self._templates[:]
        facts: dict[str, Any] = {"request": f"{method} {url}"}
        try:
            sent = {"data" if method == "POST" else "query_string": fields}
            response = self._client.open(url, method=method, **sent)
            if response.mimetype == "text/html":
                facts["html"] = response.get_data().decode("utf-8", "replace")[:200_000]
        except BadRequestKeyError as error:  # A plain visit may well lack a field of the query.
            facts |= {"raised": f"KeyError: {error.args[0]!r}"} if fields else {}
        except HTTPException:
            pass  # The app refused it on purpose.
        except Exception as error:
            facts["raised"] = f"{type(error).__name__}: {error}"[:300]
        return facts | {"blanks": self._blanks[:1], "templates": list(self._templates)}


def main() -> None:
    from flask.cli import ScriptInfo

    job, out = json.load(sys.stdin), sys.stdout
    sys.stdout = io.StringIO()

    def tell(facts: "dict[str, Any]") -> None:
        print("\n" + MARK + json.dumps(facts), file=out, flush=True)

    for facts in Visitor(ScriptInfo(job["path"]).load_app()).visit(job["submits"]):
        tell(facts)
    tell({"is_last": True})


if __name__ == "__main__":
    main()
