"""How many requests the server's processes have answered, and how fast, in memory that they share.

Each process writes only its own table, and one that is started again carries on with it. So the sums fall only when the
whole server restarts. prometheus_client's own way needs a folder of files, which a killed server would leave behind.
"""

import json
import threading
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from memory.lib.siblings import MAX_WEB_PROCESSES, share_array

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, float("inf"))
# Several times what all routes give with every method. Any more would not be counted.
MAX_SERIES = 10_000
# A row for each method, route and status, in the order in which they were first seen.
ROW = np.dtype([("labels", "S256"), ("buckets", np.int64, len(SECONDS)), ("seconds", np.float64)])

Labels = tuple[str, ...]


class RequestCounts(Collector):
    def __init__(self) -> None:
        self._tables = [share_array(MAX_SERIES, ROW) for _ in range(MAX_WEB_PROCESSES)]
        self._lengths = share_array(MAX_WEB_PROCESSES, np.int64)
        self._lock = threading.Lock()
        self.count_as(0)

    def count_as(self, process: int) -> None:
        self._process = process
        self._rows = dict(self._read(process))

    def add(self, method: str, route: str, status: int, seconds: float) -> None:
        labels = (method, route, str(status))
        with self._lock:
            if labels not in self._rows:
                if len(self._rows) == MAX_SERIES:
                    return
                row = self._rows[labels] = self._tables[self._process][len(self._rows)]
                row["labels"] = json.dumps(labels)
                self._lengths[self._process] = len(self._rows)  # Last, so that no reader finds half a label.
            self._rows[labels]["buckets"][bisect_left(SECONDS, seconds)] += 1
            self._rows[labels]["seconds"] += seconds

    def _read(self, process: int) -> Iterator[tuple[Labels, np.void]]:
        for row in self._tables[process][: self._lengths[process]]:
            yield tuple(json.loads(row["labels"])), row

    def collect(self) -> Iterable[Metric]:
        counts: Counter[Labels] = Counter()
        by_route: dict[Labels, list[np.void]] = defaultdict(list)
        for process in range(MAX_WEB_PROCESSES):
            for labels, shared in self._read(process):
                row = shared.copy()
                counts[labels] += int(row["buckets"].sum())
                by_route[labels[:2]].append(row)
        text = "Time until the response, or until a streamed one begins."
        latency = HistogramMetricFamily("shirube_request_duration_seconds", text, labels=["method", "route"])
        for labels, rows in by_route.items():
            at_most = np.sum([row["buckets"] for row in rows], axis=0).cumsum().tolist()
            buckets = list(zip(map(floatToGoString, SECONDS), at_most, strict=True))
            latency.add_metric(labels, buckets, sum(float(row["seconds"]) for row in rows))
        requests = CounterMetricFamily("shirube_requests", "Requests answered.", labels=["method", "route", "status"])
        for labels, count in counts.items():
            requests.add_metric(labels, count)
        return [latency, requests]


REQUEST_COUNTS = RequestCounts()
