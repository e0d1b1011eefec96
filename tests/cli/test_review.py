import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from openpyxl import Workbook

SHEETS = Path("review/sheets")
EXPORT = ("review", "export", "--test", "test.tsv", "--outputs", "alpha.txt", "--out", "review")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"Café {n} is shut.\tGood {n}, truly.\n" for n in range(4))
    Path("test.tsv").write_text(rows, encoding="utf-8")
    Path("alpha.txt").write_text("Good try.\n=SUM(A1)\n- so-so\n\n")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, codec="utf-8", delimiter=","):
    with path.open("w", encoding=codec, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def filled(judge):
    """Both judges pass what starts with "Good". The second also passes the so-so one."""
    header, *rows = rows_of(SHEETS / f"{judge}.csv")
    for row in rows:
        passes = row[2].startswith("Good") or (judge == "judge2" and "so-so" in row[2])
        row[3:] = ["1", str(int(passes)), "1"]
    return [header, *rows]


@pytest.fixture
def judged(run):
    assert run(*EXPORT).status == 0
    for judge in ("judge1", "judge2"):
        save(SHEETS / f"{judge}.csv", filled(judge))


def test_sheets_are_blind_inert_and_give_each_pair_two_judges(run):
    assert run(*EXPORT, "--judges", "4").status == 0
    sheets = [rows_of(path)[1:] for path in SHEETS.glob("*.csv")]
    assert [len({row[0] for row in rows}) for rows in sheets] == [4] * 4
    assert set(Counter(row[0] for rows in sheets for row in rows).values()) == {2}
    cells = {cell for rows in sheets for row in rows for cell in row}
    assert {"'=SUM(A1)", "'- so-so"} < cells
    assert not any("alpha" in cell or "reference" in cell for cell in cells)
    assert run(*EXPORT).status == 2


def test_scores_worked_through(run, judged):
    report = json.loads(run("review", "score", "review", "--json").out)
    assert report["systems"]["reference"]["all_three"] == 1
    assert report["systems"]["alpha"] == {
        "plausibility": 1,
        "equivalence": 0.375,
        "diversity": 1,
        "all_three": 0.375,
        "unanswered": 1,
    }
    chance = 5 / 8 * 6 / 8 + 3 / 8 * 2 / 8
    assert report["kappa"]["equivalence"] == pytest.approx((7 / 8 - chance) / (1 - chance))
    assert report["kappa"]["plausibility"] is None
    [test] = report["t_tests"]  # The differences are 0, 1, 0.5 and 1.
    expected = {"difference": 0.625, "t": 2.6112, "p": 0.0796}
    assert test["equivalence"] == pytest.approx(expected, abs=1e-4)
    assert "+0.62 (p = 0.080)" in run("review", "score", "review").out


def test_sheets_as_spreadsheets_save_them(run):
    run(*EXPORT)
    first, second = filled("judge1"), filled("judge2")
    book = Workbook()
    for row in [["My marks"], *second]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(SHEETS / "judge2.xlsx")
    words = [[{"1": "Yes", "0": "no"}.get(cell, cell) for cell in row] for row in sorted(first[1:])]
    save(SHEETS / "judge1.csv", [[name.title() for name in first[0]], [], *words], "cp1252", ";")
    done = run("review", "score", "review", "--json")
    assert (json.loads(done.out)["systems"]["alpha"]["equivalence"], done.err) == (0.375, "")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda rows: [*rows[:2], [*rows[2][:5], ""], *rows[3:]], "csv:3: diversity is empty"),
        (lambda rows: [*rows[:-1], [*rows[-1][:5], "4"]], "csv:9: diversity is '4'"),
        (lambda rows: rows[:-1], "csv:9: the sheet lacks 1 of its 8 rows"),
        (lambda rows: [*rows, rows[1]], "is there twice"),
        (lambda rows: [row[:5] for row in rows], "csv:1: there is no column 'diversity'"),
    ],
)
def test_a_damaged_sheet_is_named_with_its_line(run, judged, damage, message):
    save(SHEETS / "judge2.csv", damage(rows_of(SHEETS / "judge2.csv")))
    done = run("review", "score", "review")
    assert done.status == 2
    assert message in done.err


@pytest.mark.parametrize(("key", "message"), [('{"version": 2}', "newer"), ("[]", "damaged")])
def test_a_wrong_key_is_refused(run, judged, key, message):
    Path("review/key.json").write_text(key)
    assert message in run("review", "score", "review").err
