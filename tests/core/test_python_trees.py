import gc
import time
from concurrent.futures import ThreadPoolExecutor

from webide.core.python_trees import parse_module


def test_threads_may_parse_at_once():
    def give_way(*_):
        time.sleep(0.0001)  # The collector runs while a tree is being built.

    def parse(depth):
        return parse(depth - 1) if depth else len(parse_module("f([1, 2])\n" * 400).body)

    gc.callbacks.append(give_way)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(parse, range(12))) == [400] * 12
    finally:
        gc.callbacks.remove(give_way)
