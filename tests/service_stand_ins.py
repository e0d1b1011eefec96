"""A stand-in for the model, and real servers on loopback to put it or a real model behind."""

import re
import threading
import time
from contextlib import contextmanager

import httpx

from resay.core.errors import InvalidRequest
from resay.core.result import Candidate, Result, Sentence
from resay.server.access import Access
from resay.server.listener import Listener
from resay.server.service import Service
from resay.styles.style import BUILT_IN
from resay.text.phrases import find_avoided

PATIENCE = 60
THESAURUS = {
    "cheap": ["inexpensive", "affordable", "economical"],
    "big": ["large", "huge", "roomy"],
    "quick": ["fast", "rapid", "speedy"],
}


class Thesaurus:
    """Swaps a few words and honours both lists. It notes its batches, and can be held still."""

    def __init__(self):
        self.batches = []
        self.may_load, self.may_answer = threading.Event(), threading.Event()
        self.may_load.set()
        self.may_answer.set()

    @property
    def requests(self):
        return [request for batch in self.batches for request in batch]

    @property
    def texts(self):
        return [request.text for request in self.requests]

    def load(self):
        assert self.may_load.wait(PATIENCE)

    def rewrite_many(self, requests):
        self.batches.append(batch := list(requests))
        assert self.may_answer.wait(PATIENCE)
        for request in batch:
            if "explode" in request.text:
                raise RuntimeError(f"cannot cope with {request.text}")
            if "refuse" in request.text:
                raise InvalidRequest("this text is refused; send another")
        yield from map(self.answer, batch)

    def answer(self, request):
        def swap(word, index):
            return word if word in request.keep else THESAURUS.get(word, [word] * 3)[index]

        text = request.text
        texts = [re.sub(r"\w+", lambda word, i=i: swap(word[0], i), text) for i in range(3)]
        candidates = [
            Candidate(new, 1.0, 0.25)
            for new in dict.fromkeys(texts)
            if new != text
            and all(phrase in new for phrase in request.keep)
            and not find_avoided(new, request.avoid)
        ][: request.n]
        why = {} if candidates else {"reason": "nothing to swap", "reason_code": "too_close"}
        sentences = [Sentence(0, len(text), candidates, **why)]
        return Result(text, candidates, list(request.avoid), sentences=sentences, **why)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def metric(client, name):
    found = re.search(rf"^{re.escape(name)} (\S+)$", client.get("/metrics").text, re.MULTILINE)
    return float(found[1]) if found else 0


@contextmanager
def serving(models, *, access=None, styles=None):
    """A client of a server that runs in a thread."""
    service = Service(models, styles or {name: name for name in BUILT_IN})
    listener = Listener(service, access or Access(), port=0)
    thread = threading.Thread(target=listener.run, daemon=True)
    thread.start()
    try:
        with httpx.Client(base_url=listener.url, timeout=PATIENCE, trust_env=False) as client:
            yield client
    finally:
        listener.stop()
        thread.join(PATIENCE)
        assert not thread.is_alive()
