from contextlib import contextmanager

from tests.faults.programs import MissingProgram
from tests.support.needs import skip_outside_ci


@contextmanager
def needing_programs():
    """A missing program skips the test, except in CI, where it fails."""
    try:
        yield
    except MissingProgram as error:
        skip_outside_ci(str(error))
