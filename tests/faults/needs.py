import os
from contextlib import contextmanager

import pytest

from tests.faults.programs import MissingProgram


@contextmanager
def needing_programs():
    """A missing program skips the test, except in CI, where it fails."""
    try:
        yield
    except MissingProgram as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
