"""The service's limits. They are tighter than the library's, as many clients share one model."""

BODY_BYTES = 1_000_000
BODY_SECONDS = 30
TEXT_CHARS = 20_000
CANDIDATES = 10
BEAM = 16
AVOID_PHRASES = 5_000
KEEP_PHRASES = 100
BATCH_REQUESTS = 64
BATCH_CHARS = 100_000
QUEUE_REQUESTS = 256
QUEUE_CHARS = 200_000
