"""The busiest routes cost a fixed number of statements, however much is stored and however much they return."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.jobs.backlog import forget_backlog_counts
from tests.support.api import work

TURN = {"role": "user", "content": "I use Rust at Halvern."}
QUESTION = {"user_id": "ada", "query": "Do I use Rust?"}
# Each begins with the key, BEGIN, the tenant and the subject, and ends with COMMIT.
AROUND = 5


@pytest.mark.parametrize(
    ("path", "body", "statements"),
    [
        # Memories, messages. The limit leaves room for both, whichever ranks better.
        ("/search", QUESTION | {"limit": 50}, 2),
        # Those, the survey of the graph, edges.
        ("/context", QUESTION | {"profile": False}, 4),
        # Those, and the profile's memories and edges.
        ("/context", QUESTION, 6),
        # Those, the subject, the session, its latest messages.
        ("/context", QUESTION | {"session_id": "s"}, 9),
        # The session read and updated, messages, the revision, passages, the backlog, jobs.
        ("/messages", {"user_id": "ada", "session_id": "s", "messages": [TURN]}, 7),
        ("/messages", {"user_id": "ada", "session_id": "s", "messages": [TURN] * 50}, 7),
    ],
)
def test_a_busy_route_runs_this_many_statements(api, path, body, statements):
    for turns in (1, 30):
        said = [{"role": "user", "content": f"I work at Halvern. I use Rust, part {n}."} for n in range(turns)]
        api.post("/messages", user_id="ada", session_id="s", messages=said)
        api.remember(f"Has used Rust for {turns} years")
        work()
        api.post("/search", **QUESTION)  # Brings the index up to date.
        forget_backlog_counts()

        with CaptureQueriesContext(connection) as queries:
            api.post(path, **body)

        assert len(queries) == AROUND + statements, [query["sql"] for query in queries]
