import random
from itertools import pairwise

from webide.engine.lookup import Lookup, Odds
from webide.engine.prefix import align

COSTS = {2: 1.6, 4: 2.1, 8: 3.0, 16: 4.6}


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


def guesses_while_copying(tokens, copied, odds):
    lookup, guesses = Lookup(tokens, odds), []
    for token in copied:
        tokens.append(token)
        lookup.follow()
        guesses.append(lookup.guess())
    return guesses


def test_more_is_guessed_the_longer_the_model_has_copied():
    guesses = guesses_while_copying(list(range(50)), range(17), Odds(COSTS))
    assert (guesses[1], guesses[15][:3]) == ([], [16, 17, 18])
    assert 0 < len(guesses[3]) < len(guesses[15])


def test_guessing_turns_itself_off_where_it_does_not_pay():
    assert not any(guesses_while_copying(list(range(50)), range(17), Odds({2: 2.0, 8: 8.0})))
    disappointed = Odds(COSTS)
    for matched in list(range(2, 17)) * 30:
        disappointed.note(matched, False)
    assert not any(guesses_while_copying(list(range(50)), range(17), disappointed))
