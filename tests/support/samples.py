"""Texts and whole conversations for property tests. The same seed gives the same sample."""

import random

from tests.support.replies import append, edit, read, say, search, todos, write

WORDS = ("alpha", "beta", "gamma", "row", "total", "ñ", "東京", "🦊", "<|im_end|>", "`", '"a\\nb"')


def prose(rng, words):
    return " ".join(rng.choice(WORDS) for _ in range(words))


def lines(rng, count):
    """With indents, blank lines and true repeats."""
    made = [f"start {rng.random()}\n"]
    for _ in range(count):
        line = rng.choice(["", "    ", "\t"]) + prose(rng, rng.randrange(8)) + "\n"
        made.append(made[-1] if rng.random() < 0.2 else line)
    return "".join(made)


def page(rows, word="Item"):
    cells = "".join(
        f'    <tr><td class="cell">{word} {number // 2}</td><td>"ñ 🦊"</td></tr>\n'
        for number in range(rows)
    )
    rules = "".join(f".c{number} {{\n  margin: {number}px;\n}}\n" for number in range(rows // 4))
    return (
        f"<!DOCTYPE html>\n<html>\n<head>\n<style>\n{rules}</style>\n</head>\n<body>\n"
        f'<table id="rows">\n{cells}</table>\n</body>\n</html>\n'
    )


def conversation(seed, requests=4, size=40):
    """The user's requests, and all of the model's turns."""
    rng = random.Random(seed)
    asked, turns = [], []
    for number in range(requests):
        path = f"notes{number}.txt"
        asked.append(f"Request {number}: {prose(rng, rng.randrange(3, 25))}")
        text = lines(rng, rng.randrange(1, size))
        turns.append(write(path, text))
        others = [
            append(path, lines(rng, rng.randrange(1, size))),
            edit(path, text.partition("\n")[0], "changed"),
            edit(path, "no such line", "changed"),
            read(path),
            read("absent.txt"),
            search("alpha"),
            todos("[x] one", f"[x] step {number}"),
        ]
        turns += [*rng.sample(others, 3), say(f"Done. {prose(rng, rng.randrange(size))}")]
    return asked, turns
