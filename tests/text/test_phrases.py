import pytest

from resay.text.phrases import contains, find_avoided


def found(text, *avoid, **options):
    return [text[hit.start : hit.end] for hit in find_avoided(text, avoid, **options)]


@pytest.mark.parametrize(
    ("text", "avoid", "expected"),
    [
        ("Cheap, CHEAP and cheaper.", "cheap", ["Cheap", "CHEAP"]),
        ("Cheap™, cheap¹, cheap<br>and cheap(ish)", "cheap", ["Cheap", "cheap", "cheap", "cheap"]),
        ("It`s cheap, it`s a [cheap guide](http://a.example/cheap)", "cheap", ["cheap", "cheap"]),
        ("The artist's party", "art", []),
        ("The team’s goal", "team", ["team"]),
        ("We won't say who won", "won", ["won"]),
        ("Don’t go", "don't", ["Don’t"]),
        ("in  order\nto win", "in order to", ["in  order\nto"]),
        ("a state-of-the-art lab", "state of the art", ["state-of-the-art"]),
        ("a cafe\u0301 nearby", "café", ["cafe\u0301"]),
        ("We utilized a utility", "utiliz*", ["utilized"]),
        ("making use of it", "making use o*", ["making use of"]),
        ("We use Node.js, as in `node.js`", "node.js", ["Node.js"]),
        ("Ask him/her/them", "her", ["her"]),
        ("Use C++ or C", "c++", ["C++"]),
        ("See `cheap`, --cheap, {cheap} or https://a.example/cheap", "cheap", []),
    ],
)
def test_bans_match_whole_words_of_prose(text, avoid, expected):
    assert found(text, avoid) == expected


def test_forms_add_inflections_only_on_request():
    text = "She ran, he runs, and the runner makes use of it."
    assert found(text, "run", "make use of") == []
    assert found(text, "run", "make use of", forms=True) == ["ran", "runs", "makes use of"]


def test_a_kept_phrase_shelters_only_its_inside():
    hits = find_avoided("cheap flights are cheap", ["cheap"], keep=["cheap flights"])
    assert [hit.start for hit in hits] == [18]


def test_kept_phrases_are_verbatim_whole_words():
    assert contains("I fed the dog.", "dog")
    assert not contains("I fed the dogs, Dog.", "dog")
