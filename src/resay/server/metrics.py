"""What `/metrics` reports. No label's value comes from a client."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.responses = Counter(
            "resay_http_responses", "Responses sent.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "resay_http_response_seconds",
            "Time from a request's arrival to its response.",
            ["route"],
            buckets=(0.01, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120),
            registry=registry,
        )
        self.results = Counter(
            "resay_results",
            'Texts answered: "rewritten", or the reason code.',
            ["model", "outcome"],
            registry=registry,
        )
        self.waiting = Gauge("resay_queued_texts", "Texts waiting their turn.", registry=registry)
        self.dropped = Counter(
            "resay_dropped_texts", "Texts whose client left before their turn.", registry=registry
        )
        self.batch_size = Histogram(
            "resay_batch_size",
            "Texts decoded together.",
            buckets=(1, 2, 4, 8, 16, 32),
            registry=registry,
        )
