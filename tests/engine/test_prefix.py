import random
from itertools import pairwise

from webide.engine.lookup import Lookup
from webide.engine.prefix import align


def split(rng, data):
    cuts = sorted({0, len(data), *rng.sample(range(len(data) + 1), len(data) // 2)})
    return [data[start:end] for start, end in pairwise(cuts)]


def boundaries(pieces):
    return {len(b"".join(pieces[:count])) for count in range(len(pieces) + 1)}


def test_aligning_keeps_the_bytes_and_as_much_of_the_cache_as_it_can():
    rng = random.Random(1)
    for _ in range(1000):
        start, one, other = (bytes(rng.choices(b"ab", k=rng.randrange(12))) for _ in range(3))
        cached, wanted = split(rng, start + one), split(rng, start + other)
        tokens, shared = align(cached, wanted, lambda piece: piece)
        assert b"".join(tokens) == start + other
        assert tokens[:shared] == cached[:shared]
        both = boundaries(cached) & boundaries(wanted)
        best = max(at for at in both if (start + one)[:at] == (start + other)[:at])
        assert len(b"".join(tokens[:shared])) == best


def test_more_is_guessed_the_longer_the_model_has_copied():
    tokens = list(range(50))
    lookup, guesses = Lookup(tokens), []
    for token in range(17):
        tokens.append(token)
        guesses.append(lookup.guess())
    assert (guesses[4], guesses[5], guesses[15]) == ([], [6, 7, 8], list(range(16, 31)))
