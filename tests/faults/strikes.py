"""The faults. Each strikes while clients write, fails unless it sees that it has, and returns what it saw."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil

from tests.faults.programs import is_alive, send_signal
from tests.faults.rig import CLUSTERS
from tests.support.server import wait_until

# A tenant beside the workload's, which extracts with the model, for writes that must be caught at a certain moment.
PROBE = "probe"


def _probe(run, user_id, text, **fields):
    body = {"user_id": user_id, "messages": [{"role": "user", "content": text}], **fields}
    return run.clients.insist(PROBE, "POST", "/messages", json=body, headers={"Idempotency-Key": user_id})


def _is_done(run, job_id):
    return run.clients.insist(PROBE, "GET", f"/jobs/{job_id}").json()["status"] == "done"


def _count_rows(run, text):
    """How many messages hold the text, and how many assertions rest on them."""
    return run.rig.query(
        "SELECT count(DISTINCT message.id), count(assertion.id) FROM memory_message message "
        "LEFT JOIN graphapp_assertion assertion ON message_id = message.id WHERE content = %s",
        [text],
    )[0]


def _kill(processes):
    send_signal(processes, signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, processes)), "the processes to end")


def kill_web_server(run):
    """Between a write's commit and its answer, so that the client must retry what has been done."""
    web, text = run.rig.webs[0], "I use Haskell."
    with ThreadPoolExecutor(1) as pool:
        with run.rig.model.hanging(text) as held:
            answer = pool.submit(_probe, run, "unanswered", text, wait=True)
            wait_until(lambda: held, "the write to commit")
            _kill(web.family()[1:])
        assert answer.result().headers.get("Idempotent-Replayed") == "true"
    web.wait_until_up()
    assert "web server was killed by signal 9" in web.output
    assert _count_rows(run, text) == (1, 1)
    return "a write that had committed lost its answer, and its retry was replayed"


def kill_worker_holding_job(run):
    """The worker's supervisor is stopped too, so only the other machine can finish the job."""
    rig, text = run.rig, "I use Erlang."
    with rig.model.hanging(text, calls=1) as held:
        job_id = _probe(run, "interrupted", text).json()["job_id"]
        wait_until(lambda: held, "the job to reach the model")
        machine, process = wait_until(lambda: _find_only_caller(rig), "the model to have one caller")
        state = "SELECT status, tries FROM memory_job WHERE ticket = %s AND stage = 'extract'"
        assert rig.query(state, [job_id]) == [("running", 1)]
        machine.process.send_signal(signal.SIGSTOP)
        try:
            _kill([process])
            assert _count_rows(run, text) == (1, 0)
            wait_until(lambda: _is_done(run, job_id), "the other machine to finish the job")
        finally:
            machine.process.send_signal(signal.SIGCONT)
    machine.wait_until_up()
    assert (rig.model.count_calls(text), _count_rows(run, text)) == (2, (1, 1))
    return f"process {process.pid} died in a model call; the other machine made a second, and stored one assertion"


def _find_only_caller(rig):
    port = int(rig.model.url.rpartition(":")[2].partition("/")[0])
    callers = [
        (machine, process)
        for machine in rig.workers
        for _, process, *_ in machine.clusters()
        for link in process.net_connections("tcp")
        if link.raddr and link.raddr.port == port and link.status == psutil.CONN_ESTABLISHED
    ]
    return len(callers) == 1 and callers[0]


def kill_cluster_processes(run, turn=0):
    """One process of each cluster: its sentinel, worker, monitor or pusher. Four turns cover every pair."""
    machine = run.rig.workers[turn % 2]
    clusters, before = machine.wait_until_up().clusters(), machine.output.count("starting it again")
    _kill([cluster[(at + turn) % len(cluster)] for at, cluster in enumerate(clusters)])
    wait_until(lambda: machine.output.count("starting it again") == before + CLUSTERS, "the supervisor to notice")
    machine.wait_until_up()
    assert not any(is_alive(process) for cluster in clusters for process in cluster)
    return f"{CLUSTERS} clusters were started again"


def kill_supervisor(run, role, at):
    machine = getattr(run.rig, role)[at]
    supervisor, *others = machine.family()
    _kill([supervisor])
    machine.process.wait()
    wait_until(lambda: not any(map(is_alive, others)), "its children to end with it")
    machine.start()
    return f"{len(others)} processes ended with it"


def take_database_away(run, program, how):
    rig, before = run.rig, run.clients.retries["503"]
    webs = [1] if program == "pgbouncer" else [0, 1]
    with getattr(getattr(rig, program), how)():
        seconds = {"first": [], "next": []}
        for web in webs:
            for times in seconds.values():
                started = time.monotonic()
                response = rig.call(run.clients.keys[PROBE], "GET", "/agents", web=web)
                assert (response.status_code, response.json()["error"]["code"]) == (503, "unavailable")
                times.append(time.monotonic() - started)
    rig.wait_until_ready()
    return (
        f"503 within {max(seconds['first']):.2f} s, and then {max(seconds['next']):.2f} s; "
        f"writers got {run.clients.retries['503'] - before} of them"
    )


def take_redis_away(run, how):
    rig, text = run.rig, f"I use Fortran when Redis is {how}."
    missed, back = "Redis does not answer", "Redis answers again"
    lengths = {machine: len(machine.output) for machine in (*rig.webs, *rig.workers)}

    def have_said(words, opposite):
        """Since the fault began, or as their last word: on a busy machine, Redis may have seemed away already."""
        for web in range(len(rig.webs)):
            assert rig.call(run.clients.keys[PROBE], "GET", "/agents", web=web).status_code == 200
        outputs = ((machine.output, length) for machine, length in lengths.items())
        return all(output.rfind(words) > min(length, output.rfind(opposite)) for output, length in outputs)

    before = run.clients.retries.total()
    with getattr(rig.redis, how)():
        wait_until(lambda: have_said(missed, back), "every machine to miss Redis")
        job_id = _probe(run, f"redis-{how}", text).json()["job_id"]
        wait_until(lambda: _is_done(run, job_id), "a job to run without Redis")
    wait_until(lambda: have_said(back, missed), "every machine to go back to Redis")
    assert run.clients.retries.total() == before
    return "every machine fell back and returned, a job ran meanwhile, and no request failed"


def hang_model(run):
    rig = run.rig
    done = "SELECT count(*) FROM memory_job WHERE stage = 'maintain'"
    timed_out = "SELECT 1 FROM memory_job WHERE error LIKE '%did not answer within%'"
    with rig.model.hanging() as held:
        _probe(run, "patient", "I use Cobol.")
        wait_until(lambda: held, "a call to the model")
        [(before,)] = rig.query(done)
        wait_until(lambda: rig.query(timed_out), "a call to time out")
        [(after,)] = rig.query(done)
    return f"{len(held)} calls hung until one timed out; {after - before} other writes reached the graph meanwhile"


SHORT = {
    "kill -9 of a web server": kill_web_server,
    "kill -9 of a worker that holds a job": kill_worker_holding_job,
    "kill -9 in every cluster": kill_cluster_processes,
    "PostgreSQL restarts": partial(take_database_away, program="postgres", how="stopped"),
    "kill -9 of Redis": partial(take_redis_away, how="killed"),
    "PostgreSQL freezes": partial(take_database_away, program="postgres", how="frozen"),
    "the model hangs": hang_model,
}
FULL = SHORT | {
    **{f"kill -9 in every cluster, turn {turn + 1}": partial(kill_cluster_processes, turn=turn) for turn in (1, 2, 3)},
    "kill -9 of PostgreSQL": partial(take_database_away, program="postgres", how="killed"),
    "kill -9 of `shirube web`": partial(kill_supervisor, role="webs", at=1),
    "kill -9 of `shirube worker`": partial(kill_supervisor, role="workers", at=0),
    "Redis freezes": partial(take_redis_away, how="frozen"),
    "kill -9 of PgBouncer": partial(take_database_away, program="pgbouncer", how="killed"),
}
