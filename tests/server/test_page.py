"""The page with a stand-in model, whose every answer is known."""

import pytest
from page_driving import add, copied, listed, on_word, paste, rewrite, settled, word
from playwright.sync_api import expect
from service_stand_ins import metric, serving, wait_until

from resay.server import limits
from resay.server.access import Access

TEXT = "The 😀 room is big.  The bus is cheap.\n\nHello there.\n"
REWRITE = "The 😀 room is large.  The bus is inexpensive.\n\nHello there.\n"


@pytest.fixture
def page(visit, client):
    return visit(client)


def test_a_pasted_text_is_rewritten_marked_and_copied_with_its_layout(page):
    rewrite(page, TEXT)
    assert page.locator("#result .changed").all_text_contents() == ["large", "inexpensive"]
    assert page.text_content("#summary") == "2 sentences rewritten · 1 left alone"
    assert copied(page) == REWRITE
    page.get_by_label("Why was this sentence left alone?").click()
    expect(page.locator("#reason")).to_contain_text("Nothing to swap. Try again")
    assert page.text_content("#mirror mark") == "Hello there."
    page.click("#clear")
    assert page.input_value("#source") == ""
    page.click("#undo")
    assert (page.input_value("#source"), settled(page)) == (TEXT, REWRITE.strip())


def test_keeping_and_banning_redo_only_the_sentences_concerned(page, model):
    rewrite(page, "It is big. That is big too. The bus is cheap.")
    assert on_word(page, "large", "Ban") == "It is huge. That is huge too. The bus is inexpensive."
    assert model.texts.count("The bus is cheap.") == 1
    word(page, "huge").click()
    page.get_by_label("Keep big").click()
    assert settled(page) == "It is big. That is big too. The bus is inexpensive."
    on_word(page, "inexpensive", "Keep")  # A word that the source lacks.
    assert (model.requests[-1].text, model.requests[-1].keep) == (
        "The bus is cheap.",
        ("inexpensive",),
    )
    assert on_word(page, "big", "Stop keeping").startswith("It is huge. That is huge too.")
    assert on_word(page, "inexpensive", "Ban").endswith("affordable.")
    assert (listed(page, "keep"), listed(page, "avoid")) == ([], ["large", "inexpensive"])
    asked = len(model.requests)
    for _ in range(5):
        page.click("#undo")
    assert settled(page) == "It is large. That is large too. The bus is inexpensive."
    assert (listed(page, "avoid"), len(model.requests)) == ([], asked)


def test_picks_survive_an_edit_and_no_alternative_breaks_a_later_ban(page):
    rewrite(page, "It is big. It is cheap.")
    word(page, "large").click()
    page.get_by_role("radio", name="It is roomy.").check()
    add(page, "avoid", "huge")
    assert page.locator(".choice .text").all_text_contents() == [
        "It is large.",
        "It is roomy.",
        "It is big.",
    ]
    page.click("#next")
    page.get_by_role("radio", name="Original").check()
    page.fill("#source", "Be quick. It is big. It is cheap.")
    expect(page.locator("#summary")).to_contain_text("has changed")
    page.click("#rewrite")
    assert settled(page) == "Be fast. It is roomy. It is cheap."


def test_settings_reach_the_model_and_are_remembered_without_the_text(page, model):
    paste(page, "# Ours\nlarge, 1,000 times\nc++\tplain\n", into="#avoid .entries input")
    add(page, "keep", "Room, absent")
    page.get_by_label("formal").check()
    page.get_by_label("High").check()
    page.get_by_label("All forms").check()
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    add(other_tab, "avoid", "tiny")
    expect(page.locator("#avoid li")).to_have_count(4)
    other_tab.close()
    page.reload()
    assert rewrite(page, "The room is big.") == "The room is huge."
    [request] = model.requests
    assert (request.avoid, request.keep) == (("large", "1,000 times", "c++", "tiny"), ("room",))
    assert (request.style, request.change, request.avoid_forms) == ("formal", "high", True)
    assert "big" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_damaged_storage_is_ignored_and_a_newer_version_is_left_alone(page):
    for saved in ["{", '{"keep": 3, "avoid": [1, null], "style": "gone", "model": "gone"}']:
        page.evaluate("saved => localStorage.setItem('resay', saved)", saved)
        page.reload()
        expect(page.locator("#service")).to_contain_text("Running")
        assert rewrite(page, "It is big.") == "It is large."
    page.evaluate("""localStorage.setItem('resay', '{"version":2}')""")
    page.reload()
    add(page, "avoid", "big")
    expect(page.locator("#alert")).to_contain_text("newer resay")
    assert page.evaluate("localStorage.resay") == '{"version":2}'


def test_the_keyboard_alone_is_enough(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return settled(page)

    page.keyboard.type("The big room. The cheap bus.")
    assert press("Control+Enter") == "The large room. The inexpensive bus."
    assert press("Tab", "Tab", "ArrowRight", "b").startswith("The huge room.")
    expect(word(page, "huge")).to_be_focused()
    assert press("ArrowDown", "2").endswith("The affordable bus.")
    assert press("0").endswith("The cheap bus.")
    assert press("Control+z").endswith("The affordable bus.")
    assert press("ArrowRight", "Enter", "ArrowRight", "Enter").endswith("The inexpensive bus.")
    assert listed(page, "avoid") == ["large", "affordable"]
    assert press(*["Tab"] * 5, "ArrowDown").endswith("The economical bus.")
    press("Escape")
    expect(page.locator("#inspector")).to_be_hidden()
    expect(page.locator("#result :focus")).to_have_count(1)


def test_sentences_arrive_one_by_one_and_stop_calls_off_the_rest(page, client, model):
    def hold_after_the_first(request, answer=model.answer):
        model.may_answer.clear()
        return answer(request)

    model.answer = hold_after_the_first
    paste(page, " ".join(f"Room {number} is big." for number in range(9)))
    expect(page.locator("#summary")).to_contain_text("1 of 9 done")
    expect(page.locator(".sentence").first).to_have_text("Room 0 is large.")
    expect(page.locator("#copy")).to_be_disabled()
    page.click("#stop")
    assert page.text_content("#summary") == "1 sentence rewritten · 8 not done"
    wait_until(lambda: metric(client, "resay_queued_texts") == 0)
    del model.answer
    model.may_answer.set()
    page.click("#rewrite")
    expect(page.locator("#summary")).to_have_text("9 sentences rewritten")


def test_a_full_queue_is_waited_out_and_failures_are_told(page, monkeypatch):
    def is_busy(answer):
        return answer.status == 503 and answer.url.endswith("rewrite")

    with monkeypatch.context() as patch, page.expect_response(is_busy):
        patch.setattr(limits, "QUEUE_REQUESTS", 0)
        paste(page, "Now refuse. It is big.")
    assert settled(page) == "Now refuse. It is large."
    expect(page.locator("#alert")).to_have_text("This text is refused; send another.")
    paste(page, "word " * 5000)
    expect(page.locator("#alert")).to_contain_text("20,000 characters")


def test_a_banned_word_that_remains_is_never_passed_over_in_silence(page):
    add(page, "avoid", "hel*")
    rewrite(page, "Hello there.")
    assert page.locator("#result .banned").all_text_contents() == ["Hello"]
    copied(page)
    expect(page.locator("#toast")).to_contain_text("a banned word is still in it")


def test_the_page_asks_for_the_token(visit, model):
    token = "a-token-for-tests-only"
    with serving({"a": model, "b": model}, access=Access(token=token)) as client:
        page = visit(client)
        for given, prompt in [("wrong", "Ask whoever"), (token, "not accepted")]:
            expect(page.locator("#token-help")).to_contain_text(prompt)
            page.fill("#token", given)
            page.keyboard.press("Enter")
        page.get_by_label("Model").select_option("b")
        assert rewrite(page, "It is big.") == "It is large."


def test_a_phone_in_the_dark(visit, client):
    size = {"width": 340, "height": 640}
    page = visit(client, viewport=size, has_touch=True, color_scheme="dark")
    add(page, "avoid", "x" * 200)
    rewrite(page, f"It is big. See {'y' * 300} now.")
    word(page, "large").tap()
    for part in ["#word-menu", "#inspector", "[aria-expanded]"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 18, 19)")
    page.tap("#theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 245, 242)")
