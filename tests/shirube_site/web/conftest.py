import json
import logging

import pytest
from django.db import connection

from shirube_site.runtime.log_config import JsonFormatter
from tests.support.server import free_port


@pytest.fixture
def lose_database(api):
    """Points the app at a socket that nothing listens on."""
    port = connection.settings_dict["PORT"]

    def lose():
        connection.close()
        connection.settings_dict["PORT"] = free_port()

    yield lose
    connection.settings_dict["PORT"] = port


@pytest.fixture
def read_lines(caplog, settings):
    settings.WHITENOISE_AUTOREFRESH = True
    caplog.set_level(logging.INFO, "shirube")
    caplog.handler.setFormatter(JsonFormatter())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]
