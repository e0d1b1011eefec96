"""What search relies on, for every model behind the step interface. Run it in float32."""

import torch

from resay.core.step_model import Source
from resay.search.bans import compile_bans
from resay.search.beam import Settings
from resay.search.constraints import Constraints
from resay.search.decoding import Job, search
from resay.text.phrases import contains, find_avoided
from resay.text.words import words


def assert_same(one, other):
    torch.testing.assert_close(one.exp(), other.exp(), atol=1e-4, rtol=1e-3)


@torch.inference_mode()
def check_contract(model, texts):
    vocabulary = model.vocabulary
    sources = [Source(text, seed=seed) for seed, text in enumerate(texts)]
    rows = torch.arange(len(texts))
    fed = torch.tensor([[vocabulary.start, *(vocabulary.encode(t) * 4)[:4]] for t in texts])

    at_once = model.start(sources)(rows, fed)
    assert at_once.shape == (len(texts), 5, len(vocabulary.pieces))
    assert at_once.dtype == torch.float32
    torch.testing.assert_close(at_once.exp().sum(-1), torch.ones(len(texts), 5), atol=1e-3, rtol=0)

    step = model.start(sources)  # Cached equals uncached.
    assert_same(torch.cat([step(rows, fed[:, [i]]) for i in range(5)], dim=1), at_once)

    for row, source in enumerate(sources):  # A batch equals its rows alone.
        assert_same(model.start([source])(rows[:1], fed[[row]]), at_once[[row]])

    step = model.start(sources)  # Rows survive being reordered, doubled and dropped.
    step(rows, fed[:, :1])
    doubled = torch.cat([rows.flip(0), rows])
    branches = torch.cat([fed[rows.flip(0), 1:2], fed[:, 3:4]])
    assert_same(step(doubled, branches)[: len(texts)], at_once.flip(0)[:, 1:2])
    assert_same(step(rows[:1], fed[-1:, 2:]), at_once[-1:, 2:])

    banned, kept = words(texts[0])[0].lower(), words(texts[-1])[-1]
    job = Job(sources[0], Constraints([compile_bans([banned])], [kept]), Settings(4, 24))
    if banned != kept.lower():
        (outputs,) = search(model, [job])
        assert outputs
        for output in outputs:
            assert not find_avoided(output.text, [banned])
            assert contains(output.text, kept) or not output.ended
