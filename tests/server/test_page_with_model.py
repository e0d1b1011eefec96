"""The page with the real model. Each assertion holds for any decent one."""

import pytest
from page_driving import add, copied, listed, on_word, rewrite, settled, word
from playwright.sync_api import expect
from service_stand_ins import serving

from resay.text.words import words


@pytest.fixture
def page(visit, paraphraser):
    with serving({"real": paraphraser}) as client:
        yield visit(client)


def test_a_writer_bans_keeps_restores_and_undoes(page):
    source = "Our product is cheap."
    first = rewrite(page, source)
    add(page, "avoid", "cheap")
    without = settled(page)
    assert "cheap" not in words(without.lower())
    assert copied(page) == without

    marked = page.locator("#result .changed .word").all_text_contents()
    assert set(words(without.lower())) - set(words(source.lower())) <= set(
        words(" ".join(marked).lower())
    )
    new_word = max(marked, key=len)
    assert new_word in on_word(page, new_word, "Keep")
    expect(page.locator("#result .kept").first).to_have_text(new_word)
    assert new_word not in words(on_word(page, new_word, "Ban"))
    assert (listed(page, "keep"), listed(page, "avoid")) == ([], ["cheap", new_word])

    page.click("#undo")
    page.click("#undo")
    assert settled(page) == without
    word(page, new_word).click()
    page.get_by_role("radio", name="Original").check()
    assert settled(page) == source
    page.click("#undo")
    page.click("#undo")
    assert (settled(page), listed(page, "avoid")) == (first, [])


def test_markup_stays_text_and_a_sentence_left_alone_says_why(page):
    script, image = "<script>alert(1)</script>", '<img src="x" onerror="alert(2)">'
    add(page, "avoid", image)
    shown = rewrite(page, f"Please remove {script} from the page.\n\n{image}")
    assert all(part in shown for part in ["<script>", "alert(1)", "</script>", image])
    assert copied(page) == shown
    page.locator(".word").first.click()
    page.keyboard.press("Escape")
    assert page.locator("main script, main img").count() == 0
    assert listed(page, "avoid") == [image]
    page.get_by_label("Why was this sentence left alone?").last.click()
    expect(page.locator("#reason")).to_contain_text("too few words")
