"""Answering a request once some jobs are done.

A view does its work, and returns `answer_after(...)`. The web server takes the request from there, so that it holds no
thread and no database connection while it waits. The key is checked once, when the request arrives.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response

from memory.api.base import ApiView, respond
from memory.content.idempotency import Outcome
from memory.jobs.status import plan_job_wait, read_job
from memory.jobs.waits import Wait, sleep_through

logger = logging.getLogger("shirube.api")

# The key in the ASGI scope under which the web server offers a `TakeOver`.
TAKE_OVER = "shirube.take_over"
# It returns what the view is to return. It is given a function that makes the real answer, which needs a thread, and
# perhaps an answer that is ready for when the server stops.
TakeOver = Callable[[HttpRequest, Wait, Callable[[], HttpResponse], HttpResponse | None], HttpResponse]


def answer_after(
    view: ApiView, wait: Wait, answer: Callable[[], Response], *, at_shutdown: Response | None = None
) -> HttpResponse:
    """`answer` must look at how things stand, because a wait also ends on time-out and when the server stops."""
    take_over: TakeOver | None = view.request.META.get("asgi.scope", {}).get(TAKE_OVER)
    if take_over is None or not wait.seconds_left:  # Django's test client, for one, offers none.
        sleep_through(wait)
        return answer()

    def finish() -> HttpResponse:
        try:
            return _render(answer())
        except Exception as error:  # noqa: BLE001 - the view's own boundary, which it has left by now.
            return _render(view.handle_exception(error))

    return take_over(view.request, wait, finish, at_shutdown and _render(at_shutdown))


def _render(response: Response) -> HttpResponse:
    headers = {**response.headers, "Content-Type": JSONRenderer.media_type}
    return HttpResponse(JSONRenderer().render(response.data), status=response.status_code, headers=headers)


def respond_to_write(
    view: ApiView, outcome: Outcome, *, wait: bool, amend: Callable[[Outcome], Outcome] = lambda outcome: outcome
) -> HttpResponse:
    """With `wait`, the body's `status` is its job's once that has been waited for, and `amend` may change more.

    The write is stored by now, and an error would make its client send it again. So if the server stops, or the
    database stays away, the answer is the one that it would have had without `wait`.
    """
    stored = respond(outcome)
    if not (wait and outcome.body["job_id"]):
        return stored
    ticket = UUID(outcome.body["job_id"])

    def answer() -> Response:
        try:
            status = read_job(actor=view.actor, ticket=ticket).status
            return respond(amend(replace(outcome, body=outcome.body | {"status": status})))
        except (OperationalError, InterfaceError):
            logger.warning("The database is not available, so job %s is reported as queued", ticket)
            return stored

    return answer_after(view, plan_job_wait(actor=view.actor, ticket=ticket), answer, at_shutdown=stored)
