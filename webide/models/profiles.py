"""How each family of models is sampled and led: webide's own data, under the user's."""

import tomllib
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

import chardet
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from webide.core.backend import CallForm, ModelInfo, Request
from webide.core.errors import WebideError

FILE_NAME = "profiles.toml"

_VERSION = 1
_SAMPLING = {"top_k", "top_p", "min_p"}


class Profile(BaseModel):
    """What is left unset stays as the caller asked for it."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    match: list[str] = Field(default=[], min_length=1)
    min_temperature: float = Field(default=0, ge=0, le=2)
    max_temperature: float = Field(default=2, ge=0, le=2)
    thinking_temperature: float | None = Field(default=None, ge=0, le=2)
    top_k: int | None = Field(default=None, ge=1, le=1000)
    top_p: float | None = Field(default=None, gt=0, le=1)
    thinking_top_p: float | None = Field(default=None, gt=0, le=1)
    min_p: float | None = Field(default=None, ge=0, le=1)
    max_thinking_tokens: int | None = Field(default=None, ge=0)
    tools: Literal["auto", "guided", "free"] = "auto"
    calls: CallForm = "action"
    fills_in_middle: bool = False  # Many have the tokens for it, and no training on them.

    def describe(self, info: ModelInfo) -> ModelInfo:
        guided = info.guided if self.tools == "auto" else self.tools == "guided"
        return replace(
            info,
            call_form=self.calls,
            guided=guided,
            fills_in_middle=info.fills_in_middle and self.fills_in_middle,
            thinks=info.thinks and self.max_thinking_tokens != 0,
        )

    def adjust(self, request: Request) -> Request:
        tokens, temperature = request.max_tokens, request.sampling.temperature
        if request.prompt.thinking:
            tokens = min(tokens, self.max_thinking_tokens or tokens)
        if request.prompt.thinking and self.thinking_temperature is not None:
            temperature = self.thinking_temperature
        elif temperature:  # 0 asks for the most likely answer, as when choosing an action.
            temperature = min(max(temperature, self.min_temperature), self.max_temperature)
        fixed = self.model_dump(include=_SAMPLING, exclude_none=True)
        if request.prompt.thinking and self.thinking_top_p:
            fixed["top_p"] = self.thinking_top_p
        sampling = replace(request.sampling, temperature=temperature, **fixed)
        return replace(request, sampling=sampling, max_tokens=tokens)


@dataclass(frozen=True)
class Profiles:
    layers: list[tuple[str, Profile]]

    def pick(self, *names: str) -> tuple[Profile, str]:
        """The profile for a model that goes by these names, and a line that says what it is."""
        matching = [
            (label, profile)
            for label, profile in self.layers
            if any(fnmatchcase(n.lower(), glob.lower()) for n in names for glob in profile.match)
        ]
        values: dict[str, Any] = {}
        for _, profile in matching:
            own = profile.model_dump(exclude_unset=True, exclude={"match"})
            # No earlier layer may undo a value by a setting of another name.
            if "top_p" in own:
                values.pop("thinking_top_p", None)
            if own.get("min_temperature", 0) > values.get("max_temperature", 2):
                del values["max_temperature"]
            values |= own
        labels = ", ".join(label for label, _ in matching if label != "any") or "General"
        summary = ", ".join(f"{key} {value}" for key, value in values.items())
        return Profile.model_validate(values), f"{labels}: {summary}."


def read_profiles(home: Path) -> Profiles:
    built_in = _read(Path(__file__).with_name(FILE_NAME), {})
    own = _read(home / FILE_NAME, built_in) if (home / FILE_NAME).exists() else {}
    return Profiles([*built_in.items(), *((f"{name} (yours)", p) for name, p in own.items())])


def _read(path: Path, known: dict[str, Profile]) -> dict[str, Profile]:
    try:
        data = path.read_bytes()
        tables = tomllib.loads(data.decode(chardet.detect(data)["encoding"] or "utf-8"))
    except (OSError, ValueError) as error:
        raise WebideError(f"Cannot read {path}: {error}. Correct it, or delete it.") from error
    if tables.pop("version", _VERSION) != _VERSION:
        raise WebideError(f"{path} is for another webide: this one reads version {_VERSION}.")
    return {name: _checked(f"{path}: [{name}]", t, known.get(name)) for name, t in tables.items()}


def _checked(place: str, table: object, built_in: Profile | None) -> Profile:
    if not isinstance(table, dict):
        raise WebideError(f"{place} is not a table. Put settings under a heading such as [any].")
    try:
        profile = Profile.model_validate({"match": built_in.match} | table if built_in else table)
    except ValidationError as error:
        fault = error.errors()[0]
        unknown = f"There is no such setting. There are {', '.join(Profile.model_fields)}"
        cause = unknown if fault["type"] == "extra_forbidden" else fault["msg"]
        raise WebideError(f"{place} {fault['loc'][0]}: {cause}.") from None
    if not profile.match:
        raise WebideError(f'{place} needs a line such as match = ["*my-model*"].')
    if profile.min_temperature > profile.max_temperature:
        raise WebideError(f"{place} min_temperature is above max_temperature.")
    return profile
