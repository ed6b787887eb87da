"""Paired differences with intervals, and where the failures come from."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from statistics import fmean
from typing import Any

from webide.evals.memory.benchmarks import Score

PAIRS = (("passive", "off"), ("in-loop", "off"), ("in-loop", "passive"))
RESAMPLES = 4_000
EMBEDDER = "sentence-transformers/all-mpnet-base-v2"
SIMILAR = 0.7

ByCondition = Mapping[str, Sequence[Score]]


def interval(one: Sequence[float], other: Sequence[float]) -> tuple[float, float, float]:
    """The mean paired difference, and its 95% bootstrap interval."""
    differences = [a - b for a, b in zip(one, other, strict=True)]
    rng = random.Random(0)
    means = sorted(fmean(rng.choices(differences, k=len(one))) for _ in range(RESAMPLES))
    return fmean(differences), means[RESAMPLES // 40], means[-RESAMPLES // 40]


def summarise(name: str, scores: ByCondition) -> Iterator[str]:
    yield f"{name.capitalize()}"
    for condition, own in scores.items():
        yield f"  {condition:8} {'; '.join(filter(None, _facts(name, own)))}"
    measures = ("steps", "tokens") if name == "convergence" else ("right",)
    for measure in measures:
        scale, unit = (100, "points") if measure == "right" else (1, measure)
        values = {
            condition: [scale * n for each in own if (n := getattr(each, measure)) is not None]
            for condition, own in scores.items()
        }
        for one, other in PAIRS if values["off"] else ():
            mean, low, high = interval(values[one], values[other])
            yield f"  {one} against {other}: {mean:+z.0f} {unit} ({low:+z.0f} to {high:+z.0f})"


def _facts(name: str, scores: Sequence[Score]) -> Iterator[str]:
    yield _share(scores)
    missed = [each.retrieved for each in scores if each.right is False]
    if name == "convergence":
        yield f"{fmean(each.steps for each in scores):.1f} steps"
        yield f"{fmean(each.tokens for each in scores):.0f} tokens"
    else:
        yield f"not retrieved {missed.count(False)}, ignored {missed.count(True)}"
    if name == "alignment":
        cues = dict.fromkeys(each.group for each in scores)
        yield ", ".join(f"{cue} {_share([s for s in scores if s.group == cue])}" for cue in cues)
    if name == "recall":
        yield f"{max(each.compactions for each in scores)} compactions"
        yield _similarity(scores)


def _share(scores: Sequence[Score]) -> str:
    checked = [each.right for each in scores if each.right is not None]
    return f"{sum(checked)} of {len(checked)}" if checked else ""


def _similarity(scores: Sequence[Score]) -> str:
    if not find_spec("sentence_transformers"):
        return "no cosine without the `similarity` extra"
    said, truths = (
        _embedder().encode(texts, normalize_embeddings=True)
        for texts in ([each.text for each in scores], [each.truth for each in scores])
    )
    cosines = (said * truths).sum(axis=1)
    return f"cosine {cosines.mean():.2f}, {(cosines >= SIMILAR).mean():.0%} at {SIMILAR} or more"


@cache
def _embedder() -> Any:
    return import_module("sentence_transformers").SentenceTransformer(EMBEDDER)
