"""Prometheus metrics. No label holds a client's text, so their number is bounded."""

import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shelftalk.core.model import Model
from shelftalk.serving.api.models import Models


class ApiMetrics(Collector):
    def __init__(self, models: Models) -> None:
        registry = CollectorRegistry()
        self.registry = registry
        self._models = models
        self.requests = Counter("shelftalk_requests", "Requests answered", ["route", "code"], registry=registry)
        self.seconds = Histogram("shelftalk_request_seconds", "Time to answer", ["route"], registry=registry)
        self.items = Counter("shelftalk_items", "Items answered", ["task", "model", "status"], registry=registry)
        ProcessCollector(registry=registry)
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        serving = GaugeMetricFamily("shelftalk_model", "1 for the model being served", labels=["task", "model"])
        stale = GaugeMetricFamily("shelftalk_stale", "1 while the registry cannot be followed", labels=["task"])
        for task, found in self._models.current.items():
            stale.add_metric([task], task in self._models.stale)
            if isinstance(found, Model):
                serving.add_metric([task, found.name], 1)
        yield from (serving, stale)


class RequestTimer:
    def __init__(self, app: ASGIApp, metrics: ApiMetrics, routes: set[str]) -> None:
        self._app = app
        self._metrics = metrics
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope.get("path")
        if route not in self._routes:
            await self._app(scope, receive, send)
            return
        started = time.monotonic()
        code = 500  # unless a reply is sent

        async def send_and_note_code(message: Message) -> None:
            nonlocal code
            code = message.get("status", code)
            await send(message)

        try:
            await self._app(scope, receive, send_and_note_code)
        finally:
            self._metrics.requests.labels(route, code).inc()
            self._metrics.seconds.labels(route).observe(time.monotonic() - started)
