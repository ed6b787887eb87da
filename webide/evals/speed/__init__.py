"""`webide bench`: the engine against stock llama-cpp-python."""
