"""One process's figures, for Prometheus. None names a table, a seat or an address.

A socket's messages have the route `live`. On Linux there are also the usual `process_` figures.
"""

import time
from collections.abc import Callable
from functools import cache

from wealwoe_adapters.extras import require

require("prometheus_client", extra="server")

import prometheus_client as prometheus  # noqa: E402

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 60)


class Metrics:
    def __init__(self) -> None:
        # Its own registry, so that an app which mounts this one keeps its figures apart.
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        requests = prometheus.Counter(
            "wealwoe_requests",
            "HTTP requests and socket messages answered. A message has the status that it "
            "would have had over HTTP.",
            ("route", "status"),
            registry=registry,
        )
        seconds = prometheus.Histogram(
            "wealwoe_request_seconds",
            "The time until a reply was ready.",
            ("route",),
            buckets=_SECONDS,
            registry=registry,
        )
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)

    def answered(self, route: str, status: int, began: float) -> None:
        """`began` is by `time.perf_counter`."""
        self._requests(route, status).inc()
        self._seconds(route).observe(time.perf_counter() - began)

    def gauge(self, name: str, about: str, read: Callable[[], float]) -> None:
        prometheus.Gauge(f"wealwoe_{name}", about, registry=self._registry).set_function(read)

    def text(self) -> bytes:
        return prometheus.generate_latest(self._registry)
