"""What a test does when the machine lacks a program or a package."""

import os

import pytest


def skip_outside_ci(reason):
    """In CI, which installs everything, the test fails instead."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
