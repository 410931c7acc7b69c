import logging
import warnings

import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import path

from memory.lib.log_fields import LOG_FIELDS, logging_with
from shirube_site.web.log_config import JsonFormatter, TextFormatter, build_logging
from tests.support.api import CLIENT

SECRET = "Zanderfold"
logger = logging.getLogger("shirube.test")


def crash(request, name):
    logger.warning("about to crash")
    raise KeyError(name)


urlpatterns = [path("crash/<name>", crash)]


def test_a_request_is_one_line_with_its_id_and_nothing_of_the_client(api, read_lines, caplog):
    response = api.request("GET", f"/sessions/{SECRET}/messages", query={"user_id": SECRET})
    [line] = read_lines()
    assert line["request_id"] == response["X-Request-Id"] == response.json()["request_id"]
    assert (line["method"], line["status"], response["Content-Length"]) == ("GET", 404, str(len(response.content)))
    assert line["route"] == "/api/v1/sessions/<path:session_id>/messages"
    assert SECRET not in caplog.text and api.key not in caplog.text
    assert not LOG_FIELDS.get()


@pytest.mark.urls(__name__)
def test_every_line_of_a_crash_has_the_id_and_a_stack_but_not_the_message(read_lines, caplog, monkeypatch):
    monkeypatch.setattr(CLIENT, "raise_request_exception", False)
    response = CLIENT.get(f"/crash/{SECRET}")
    lines = read_lines()
    assert [line["request_id"] for line in lines] == [response["X-Request-Id"]] * 3
    assert lines[1]["error"] == "KeyError" and "in crash" in lines[1]["stack"]
    assert (lines[2]["level"], lines[2]["status"]) == ("ERROR", 500)
    assert SECRET not in caplog.text


@pytest.mark.parametrize("formatter", [JsonFormatter, TextFormatter])
@pytest.mark.parametrize("name", ["httpx", "openai._base_client", "mcp.server", "uvicorn.error", "psycopg", ""])
def test_a_library_cannot_log_what_it_was_given(caplog, formatter, name):
    caplog.handler.setFormatter(formatter())
    library = logging.getLogger(name)
    with logging_with(job_id="job-1"):
        library.error("Request failed: %s", SECRET)
        library.error(f"Request failed: {SECRET}")
        library.error(ValueError(SECRET), exc_info=ValueError(SECRET), extra={"fields": {"body": SECRET}})
        library.error(f'Failed - {SECRET}\n  File "/app/runner.py", line 7, in wake\nKeyError: {SECRET}')
        library.error(warnings.formatwarning(SECRET, UserWarning, "models.py", 3))
    assert SECRET not in caplog.text
    assert caplog.text.count("job-1") == 5
    for useful in ("Request failed: %s", "test_logs.py:", "ValueError", "in wake", "KeyError", "UserWarning"):
        assert useful in caplog.text


@pytest.mark.parametrize("variable", ["SHIRUBE_LOG_FORMAT", "SHIRUBE_LOG_LEVEL"])
def test_a_wrong_setting_is_named(monkeypatch, variable):
    monkeypatch.setenv(variable, "loud")
    with pytest.raises(ImproperlyConfigured, match=variable):
        build_logging(environ.Env())
