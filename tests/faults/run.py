"""The same writes twice: undisturbed, and then in new tenants with one fault after another."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from tests.faults.checks import CHECKS, read_inferred
from tests.faults.library import LIBRARIES, Library
from tests.faults.strikes import PROBE
from tests.faults.workload import MODEL_TENANT, TENANTS, Clients, write_scripts
from tests.support.server import wait_until

WRITERS = 8
SCRIPTS_PER_LOAN = 16
DRAIN_SECONDS = 900


class FaultRun:
    def __init__(self, rig, *, writes, strikes, seed=0, say=print):
        self.rig, self.strikes, self.seed, self.say = rig, strikes, seed, say
        self.scripts = write_scripts(writes, seed)
        self.began_at = datetime.now(UTC)
        self.clients = self.library = self.calm_graphs = self.calm_inferred = None

    def perform(self):
        keys = self.rig.create_accounts([PROBE, *LIBRARIES, *TENANTS, *(f"calm-{name}" for name in TENANTS)])
        for name in (PROBE, MODEL_TENANT, f"calm-{MODEL_TENANT}"):
            self.rig.call(keys[name], "PATCH", "/graph/settings", json={"llm_extraction": True}).raise_for_status()
        self._run_undisturbed(Clients(self.rig, {name: keys[f"calm-{name}"] for name in TENANTS}, self.began_at))
        self.clients = Clients(self.rig, keys, self.began_at)
        self.library = Library(self.clients, self.seed)
        for at, (name, strike) in enumerate(self.strikes.items()):
            started = time.monotonic()
            seen = self._strike_during(self.scripts[at :: len(self.strikes)], strike)
            self.say(f"{name}: {seen} ({time.monotonic() - started:.0f} s)")
        self._drain()
        clients = self.clients
        self.say(
            f"{len(clients.acknowledged)} writes, {len(clients.erased)} erasures, "
            f"{len(self.library.ended)} removals from shared scopes; retries: {dict(clients.retries)}"
        )
        return self

    def check(self):
        """What each check found wrong."""
        with self.rig.connect() as admin:
            return {check: check(admin, self) for check in CHECKS}

    def _run_undisturbed(self, clients):
        started = time.monotonic()
        with ThreadPoolExecutor(WRITERS) as writers:
            list(writers.map(clients.play, self.scripts))
        self._drain()
        self.calm_graphs = [clients.read_graph(script) for script in self.scripts]
        for script, graph in zip(self.scripts, self.calm_graphs, strict=True):
            assert bool(graph) != bool(script.secret), (script, graph)
        with self.rig.connect() as admin:
            self.calm_inferred = read_inferred(admin)
        assert {tenant for tenant, *_ in self.calm_inferred} == set(TENANTS)
        # They say the same words as the other tenants will.
        self.rig.delete_tenants(f"calm-{name}" for name in TENANTS)
        self.say(f"undisturbed: {len(clients.acknowledged)} writes ({time.monotonic() - started:.0f} s)")

    def _strike_during(self, scripts, strike):
        under_way = len(self.clients.acknowledged) + sum(len(script.texts) for script in scripts) // 5
        with ThreadPoolExecutor(min(WRITERS, len(scripts)) + 1) as writers:
            try:
                plays = [writers.submit(self.library.play, 1 + len(scripts) // SCRIPTS_PER_LOAN)]
                plays += [writers.submit(self.clients.play, script) for script in scripts]
                wait_until(lambda: len(self.clients.acknowledged) >= under_way, "the writers to be under way")
                seen = strike(self)
                for play in plays:
                    play.result()
            except BaseException:
                self.clients.abandoned.set()
                raise
        # A job that three faults in a row cut short would be dead, as it should be. So none meets a second.
        self._drain()
        return seen

    def _drain(self):
        with self.rig.connect() as admin:
            pending = (
                "SELECT stage, status, count(*) FROM memory_job WHERE status IN ('queued', 'running') GROUP BY 1, 2"
            )
            wait_until(
                lambda: time.sleep(0.2) or not admin.execute(pending).rowcount,
                lambda: f"the workers: {admin.execute(pending).fetchall()}",
                DRAIN_SECONDS,
            )
