"""What Prometheus reads. No label takes its value from a request."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "eventspot_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "eventspot_request_seconds",
            "Time to answer a request.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.texts = Counter("eventspot_texts", "Texts read.", ["model"], registry=registry)
        self.characters = Counter(
            "eventspot_characters", "Characters read.", ["model"], registry=registry
        )
        self.batches = Histogram(
            "eventspot_batch_requests",
            "Requests that shared a batch.",
            buckets=(1, 2, 4, 8, 16, 32, 64, 128),
            registry=registry,
        )
        self.queued = Gauge(
            "eventspot_queued_characters",
            "Characters waiting or running.",
            ["lane"],
            registry=registry,
        )
