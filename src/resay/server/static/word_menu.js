// The menu over a word: keep it, or ban it.

import { byId } from "./dom.js";

const MARGIN = 8;

export class WordMenu {
  /** The word whose menu is open, or null. */
  word = null;
  #root = byId("word-menu");
  #items = { keep: byId("keep-word"), avoid: byId("ban-word") };
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
    for (const [list, item] of Object.entries(this.#items)) item.onclick = () => this.#pick(list);
    this.#root.addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("pointerdown", ({ target }) => this.#root.contains(target) || this.close());
    addEventListener("scroll", () => this.#place(), true);
    addEventListener("resize", () => this.#place());
  }

  open(word) {
    this.close();
    this.word = word;
    word.setAttribute("aria-expanded", true);
    this.#root.setAttribute("aria-label", word.textContent);
    this.#items.keep.lastChild.textContent = word.matches(".kept") ? "Stop keeping" : "Keep";
    this.#items.avoid.lastChild.textContent = "Ban";
    this.#root.hidden = false;
    this.#place();
    this.#items.keep.focus({ preventScroll: true });
  }

  close() {
    const { word } = this;
    if (!word) return;
    this.word = null;
    word.removeAttribute("aria-expanded");
    word.focus({ preventScroll: true });
    this.#root.hidden = true;
  }

  #pick(list) {
    const { word } = this;
    this.close();
    this.#onPick(list, word);
  }

  #place() {
    if (!this.word) return;
    const box = this.word.getBoundingClientRect();
    const sheet = this.word.closest(".sheet").getBoundingClientRect();
    if (box.bottom < sheet.top || box.top > sheet.bottom) return this.close();
    const { offsetWidth: width, offsetHeight: height } = this.#root;
    const widest = document.documentElement.clientWidth - width - MARGIN;
    const above = box.top - height - MARGIN;
    this.#root.style.left = `${Math.max(MARGIN, Math.min(widest, box.left + (box.width - width) / 2))}px`;
    this.#root.style.top = `${above < MARGIN ? box.bottom + MARGIN : above}px`;
  }

  #onKey(event) {
    const key = event.key.toLowerCase();
    const { keep, avoid } = this.#items;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "tab") return this.close(); // Tab then moves on from the word.
    if (key === "escape") this.close();
    else if (key === "k" || key === "b") this.#pick(key === "k" ? "keep" : "avoid");
    else if (key.startsWith("arrow")) (event.target === keep ? avoid : keep).focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
