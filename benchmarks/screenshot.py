"""Photograph the page, as a real service and model fill it, for the README.

    python benchmarks/screenshot.py [--model NAME|DIR] [--out docs/page.png]

Needs Chromium on PATH. The page uses the Inter typeface where that is installed.
"""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright
from service_load import running_service

LISTS = {"keep": "refund, order", "avoid": "parcel, problem"}
SECONDS = 600


def open_sentence(page: Page, index: int) -> int:
    """Open a sentence's panel, and count its choices."""
    page.locator(".sentence").nth(index).dispatch_event("click")
    return page.locator("#choices input").count()


def stage(page: Page) -> None:
    """Rewrite the page's example, and open the sentence that has the most alternatives."""
    for name, phrases in LISTS.items():
        page.fill(f"#{name} .entries input", phrases)
        page.keyboard.press("Enter")
    page.click("#example")
    expect(page.locator("#summary")).to_contain_text("rewritten", timeout=SECONDS * 1000)
    sentences = range(page.locator(".sentence").count())
    open_sentence(page, max(sentences, key=lambda index: open_sentence(page, index)))
    changed = page.locator(".sentence.selected .changed .word:not(.kept)")
    if changed.count():
        changed.first.click()
    page.mouse.move(0, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", metavar="NAME|DIR", help="(default: the service's own)")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs/page.png")
    args = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        sys.exit("there is no chromium on PATH; install it")
    with running_service(args.model) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )
        page = browser.new_page(
            viewport={"width": 1280, "height": 920}, device_scale_factor=2, reduced_motion="reduce"
        )
        page.goto(url)
        stage(page)
        page.screenshot(path=args.out)
        print(page.locator("#result").text_content())
    print(f"wrote {args.out}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
