"""What to enter instead of a value that a setting refuses, as a sentence."""

from pydantic import ValidationError

from webide.settings import Settings

_KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "time": "a time of day, such as 22:00",
}


def advice(error: ValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "value_error":  # A setting's own words.
        said = str(fault["ctx"]["error"])
        return f"{said[:1].upper()}{said[1:]}."
    field = Settings.model_json_schema()["properties"][fault["loc"][0]]
    kind, *others = field.get("anyOf", [field])
    if "enum" in kind:
        return f"Choose one of: {', '.join(kind['enum'])}."
    wanted = _KINDS.get(kind.get("format") or kind.get("type"), "text")
    if "minimum" in kind and "maximum" in kind:
        wanted += f" from {kind['minimum']} to {kind['maximum']}"
    elif "minimum" in kind:
        wanted += f" of at least {kind['minimum']}"
    return f"Enter {wanted}{', or leave it empty' if {'type': 'null'} in others else ''}."
