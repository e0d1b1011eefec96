"""The largest input that resay takes. Anything past a limit is refused, never cut."""

TEXT_CHARS = 100_000
SENTENCE_CHARS = 1_000
CANDIDATES = 20
BEAM = 64
AVOID_PHRASES = 100_000
KEEP_PHRASES = 1_000
PHRASE_CHARS = 200
WORD_LIST_BYTES = 20_000_000
SEED = 2**32 - 1
