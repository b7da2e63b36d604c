"""Prometheus metrics. No label holds a client's text, so their number is bounded."""

import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shelftalk.core.model import Model
from shelftalk.serving.api.models import Models


class Metrics(Collector):
    def __init__(self, models: Models) -> None:
        self._models, self.registry = models, CollectorRegistry()
        ours = self.registry
        self.requests = Counter("shelftalk_requests", "Requests answered", ["route", "code"], registry=ours)
        self.seconds = Histogram("shelftalk_request_seconds", "Time to answer", ["route"], registry=ours)
        self.items = Counter("shelftalk_items", "Items answered", ["task", "model", "status"], registry=ours)
        ProcessCollector(registry=ours)
        ours.register(self)

    def collect(self) -> Iterator[Metric]:
        serving = GaugeMetricFamily("shelftalk_model", "1 for the model being served", labels=["task", "model"])
        stale = GaugeMetricFamily("shelftalk_stale", "1 while the registry cannot be followed", labels=["task"])
        for task, found in self._models.current.items():
            stale.add_metric([task], task in self._models.stale)
            if isinstance(found, Model):
                serving.add_metric([task, found.name], 1)
        yield from (serving, stale)


class Timed:
    def __init__(self, app: ASGIApp, metrics: Metrics, routes: set[str]) -> None:
        self._app, self._metrics, self._routes = app, metrics, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (route := scope.get("path")) not in self._routes:
            await self._app(scope, receive, send)
            return
        started, code = time.monotonic(), 500

        async def noting(message: Message) -> None:
            nonlocal code
            code = message.get("status", code)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        finally:
            self._metrics.requests.labels(route, code).inc()
            self._metrics.seconds.labels(route).observe(time.monotonic() - started)
