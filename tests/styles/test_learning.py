import math

import pytest

from resay.core.errors import InvalidRequest
from resay.styles.counts import count_pairs, count_texts
from resay.styles.learning import learn_style, log_ratio, pmi
from resay.styles.style import Style
from resay.styles.tuning import Tuner, best_trial


def learn(source, target, **options):
    return learn_style(count_texts(source), count_texts(target), name="s", **options)


def test_scores_follow_their_formulas():
    source = count_texts(["we commence"] * 30 + ["we start"] * 10)
    target = count_texts(["we commence"] * 10 + ["we start"] * 70)
    assert pmi("commence", source, target) == pytest.approx(math.log((30 / 80) / (40 / 240)))
    assert log_ratio("commence", source, target) == pytest.approx(math.log(31 / (5 + 1)))
    assert log_ratio("we", source, target) == 0


@pytest.mark.parametrize("score", ["ratio", "pmi"])
def test_the_usual_threshold_takes_words_used_twice_as_often(score):
    source = ["alpha"] * 3000 + ["beta"] * 1500 + ["gamma"] * 500
    target = ["alpha"] * 1000 + ["beta"] * 1000 + ["gamma"] * 3000
    style = learn(source, target, score=score)
    assert (set(style.scores), style.banned) == ({"alpha", "beta"}, ("alpha",))


def test_only_plain_pmi_lets_a_rare_word_lead():
    source = ["we commence"] * 30 + ["we dawdle dawdle dawdle dawdle dawdle"]
    target = ["we start"] * 30 + ["we commence"]
    assert learn(source, target).banned == ("commence",)
    assert learn(source, target, score="pmi").banned == ("dawdle", "commence")


def test_facts_names_and_literals_are_not_style():
    source = ["Well, I'm sure Anna must not commence two of 30 at https://a.org/go or `ls`."] * 30
    assert learn(source, ["Well, sure of, at, or."] * 30).banned == ("commence", "i'm")


def test_tokenisation_is_not_style():
    source = ["We do n't commence -LRB- it 's `` late '' -RRB- , and they can 't ."] * 30
    target = ["We don’t start (it's \"late\"), and they can't."] * 30
    assert list(learn(source, target, score="pmi").scores) == ["commence"]


def test_references_share_their_sources_weight():
    source, target = count_pairs([("we commence", ["we start", "we begin"])])
    assert target.uses == {"we": 1, "start": 0.5, "begin": 0.5}
    assert (source.total, target.total) == (2, 2)


def test_counting_keeps_only_the_vocabulary():
    pile = count_texts(f"we start job{n % 3}. Then we rest." for n in range(600))
    assert (len(pile.uses), pile.sentences, pile.uses["we"]) == (7, 1200, 1200)


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (["we commence"] * 5, ["we start"] * 30, "source text is too small"),
        (["we commence"] * 30, ["", "..."] * 30, "target text is too small"),
        (["we start", "we do n't ."] * 30, ["We don't.", "we start"] * 60, "identical"),
        (["we start"] * 30 + ["we go"], ["we start"] * 30, "no word is clearly"),
    ],
)
def test_hopeless_corpora_are_refused(source, target, message):
    with pytest.raises(InvalidRequest, match=message):
        learn(source, target)


def test_tuning_finds_the_best_threshold_and_decodes_each_case_once():
    style = Style("s", {"hereby": 3.0, "kindly": 2.0, "pay": 1.0}, threshold=1.0)
    sources, wanted = ["hereby pay", "kindly go", "go"], ["pay", "go", "go"]
    decoded = []

    def delete_bans(texts, bans):
        for text, banned in zip(texts, bans, strict=True):
            decoded.append((text, *banned))
            yield " ".join(word for word in text.split() if word not in banned)

    def right(outputs):
        return sum(output == text for output, text in zip(outputs, wanted, strict=True))

    trials = list(Tuner(style, sources).trials(delete_bans, right))
    assert [(t.threshold, t.score) for t in trials] == [(3.001, 1), (3, 2), (2, 3), (1, 2)]
    assert best_trial(trials).threshold == 2
    assert len(decoded) == len(set(decoded)) == 6


def test_tuning_needs_dev_sources_with_style_words():
    with pytest.raises(InvalidRequest, match="no dev source"):
        Tuner(Style("s", {"hereby": 3.0}), ["go"])
