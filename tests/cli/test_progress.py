from types import SimpleNamespace

from resay.cli import progress


def test_time_left_goes_by_whole_batches(monkeypatch, capsys):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    advance = progress._in_lines("Rewriting", 101)
    for minute in (1, 2):
        clock.now = 60 * minute
        for _ in range(10):
            advance()
    assert capsys.readouterr().err.splitlines() == [
        "Rewriting: 1 of 101",
        "Rewriting: 11 of 101, 0:09:00 left",
    ]
