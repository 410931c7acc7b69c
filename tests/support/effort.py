"""How many generated examples a property is tried on. `make fuzz` asks for the larger number."""

import os


def count_examples(usual, *, thorough):
    return thorough if os.environ.get("THOROUGH") else usual
