import json
import logging

import pytest

from shirube_site.web.log_config import JsonFormatter


@pytest.fixture
def read_lines(caplog, settings):
    settings.WHITENOISE_AUTOREFRESH = True
    caplog.set_level(logging.INFO, "shirube")
    caplog.handler.setFormatter(JsonFormatter())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]
