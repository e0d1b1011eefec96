import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resay.text.detokenize import detokenize


@pytest.mark.parametrize(
    ("tokenised", "typed"),
    [
        ("I do n't know , and I ca n't ask .", "I don't know, and I can't ask."),
        ("he didn 't say it 's late", "he didn't say it's late"),
        ("i ' m sure they ' re in", "i'm sure they're in"),
        (
            "Owls -LRB- Strigiformes -RRB- hunt and\\/or hide .",
            "Owls (Strigiformes) hunt and/or hide.",
        ),
        ("owls -lrb- birds -rrb-", "owls (birds)"),
        ("She said `` go home . ''", 'She said "go home."'),
        ("The song '' Rain '' , a hit , sold well .", 'The song "Rain", a hit, sold well.'),
        ('He wrote " yes " and " no " .', 'He wrote "yes" and "no".'),
        ("It means ` old ' here .", "It means 'old' here."),
        ("The girls ' team paid $ 5 , or 10 % .", "The girls' team paid $5, or 10%."),
        ("Really ? ! We 're gon na win !", "Really?! We're gonna win!"),
        ("it &apos;s a well @-@ known tale .", "it's a well-known tale."),
        ("Run `git add .` , then edit .env .", "Run `git add .`, then edit .env."),
    ],
)
def test_tokenised_text_is_joined(tokenised, typed):
    assert detokenize(tokenised) == typed


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Don't go, she said (twice).",
        "Press the 's' key, then 'd'.",
        "Rock 'n' roll was big in the '50s.",
        "Run git add . and open .gitignore.",
        "Use `a , b` or ``x``.",
        "Well ... maybe ...",
        "Write x ? y : z for a choice.",
        "Escape it as \\/ or &amp; :)",
        "Two  spaces\tand a tab stay. ",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert detokenize(text) == text


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*"().,?\"'`$5\0", "``", "''", "n't", "'s", "do", "`a b`"])))
def test_only_spaces_and_quotes_change(tokens):
    def skeleton(text):
        return [char for char in text if char not in " \"'`"]

    text = " ".join(tokens)
    assert skeleton(detokenize(text)) == skeleton(text)
