// The right-hand pane: the rewrite, whose words answer to the pointer and to the keyboard.

import { byId, element, icon, redraw } from "./dom.js";
import { marked } from "./marking.js";
import { WordMenu } from "./word_menu.js";
import { holds } from "./words.js";

const STOP = "[role=button]";
const HAS_REASON = ["alone", "failed", "stopped"];

const overlaps = (spans, word) => spans.some(({ start, end }) => start < word.end && word.start < end);
const stopsOf = (node) => [...node.querySelectorAll(STOP)];
const indexOf = (node) => Number(node.closest(".sentence").dataset.index);

function drawSentence(source, { status, text, kept, banned }) {
  const stop = { role: "button", tabindex: -1 };
  const nodes = marked(text, source, (word) => {
    const node = element("span", { ...stop, class: "word", "aria-haspopup": "menu" }, word.text);
    node.classList.toggle("kept", overlaps(kept, word));
    node.classList.toggle("banned", overlaps(banned, word));
    return node;
  });
  if (HAS_REASON.includes(status)) {
    const label = "Why was this sentence left alone?";
    nodes.push(element("span", { ...stop, class: "why", "aria-label": label, title: label }, icon("info")));
  }
  return nodes;
}

export class ResultPane {
  #root = byId("result");
  #draft;
  #menu;

  constructor(draft) {
    this.#draft = draft;
    this.#menu = new WordMenu((list, word) => this.#toggle(list, word));
    this.#root.addEventListener("click", (event) => this.#onClick(event));
    this.#root.addEventListener("keydown", (event) => this.#onKey(event));
    this.#root.addEventListener("focusin", ({ target }) => {
      this.#setTabStop(target);
      if (target.matches(":focus-visible")) this.#reveal(target);
    });
  }

  render() {
    const { state, selected } = this.#draft;
    redraw(this.#root, state.text, () =>
      state.sentences.flatMap((sentence, index) => [sentence.gap, element("span", { "data-index": index })]),
    );
    let regainFocus = null;
    state.sentences.forEach((sentence, index) => {
      const node = this.#root.children[index];
      const { status, text, kept, banned } = this.#draft.view(sentence);
      const view = { status, text, kept, banned };
      const focused = stopsOf(node).indexOf(this.#menu.word ?? document.activeElement);
      node.className = `sentence ${status}${status === "waiting" ? "" : " arrived"}`;
      node.classList.toggle("selected", index === selected);
      if (redraw(node, view, () => drawSentence(sentence.source, view)) && focused >= 0) {
        this.#menu.close();
        regainFocus = stopsOf(node)[focused] ?? stopsOf(node).at(-1);
      }
    });
    regainFocus?.focus({ preventScroll: true });
    if (!this.#root.querySelector("[tabindex='0']")) this.#setTabStop(this.#root.querySelector(STOP));
  }

  /** Select a sentence and bring it into view. */
  goTo(index) {
    const stop = this.#root.children[index].querySelector(STOP);
    this.#draft.select(index);
    this.#setTabStop(stop);
    stop?.scrollIntoView({ block: "nearest" });
  }

  /** Close the sentence's panel, and leave the focus where the writer was. */
  deselect() {
    const index = this.#draft.selected;
    if (index === null) return;
    const stops = stopsOf(this.#root.children[index]);
    (stops.find((stop) => stop.tabIndex === 0) ?? stops[0])?.focus({ preventScroll: true });
    this.#draft.select(null);
  }

  // The whole rewrite is one stop for Tab, and the arrow keys move within it.
  #setTabStop(stop) {
    this.#root.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    stop?.setAttribute("tabindex", 0);
  }

  #reveal(node) {
    if (this.#draft.selected !== indexOf(node)) this.#draft.select(indexOf(node));
    node.scrollIntoView({ block: "nearest" });
  }

  #open(node) {
    this.#reveal(node);
    if (node.matches(".word")) this.#menu.open(node);
  }

  #toggle(list, word) {
    const text = word.textContent;
    if (list === "keep" && word.matches(".kept")) {
      const covers = (phrase) => holds(phrase, [text]) || holds(text, [phrase]);
      const sentence = word.closest(".sentence").textContent;
      const { keep } = this.#draft.state.settings;
      this.#draft.remove("keep", keep.filter((phrase) => covers(phrase) && holds(sentence, [phrase])));
    } else {
      this.#draft.add(list, [text], indexOf(word));
    }
  }

  #onClick({ target }) {
    if (!getSelection().isCollapsed) return; // The writer is selecting text to copy.
    const node = target.closest(`${STOP}, .sentence`);
    if (node) this.#open(node);
    else this.#draft.select(null);
  }

  #onKey(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !target.matches(STOP)) return;
    const index = indexOf(target);
    const sentence = this.#draft.state.sentences[index];
    const stops = stopsOf(this.#root);
    const step = (by) => stops[stops.indexOf(target) + by]?.focus();
    const firstOf = (stop) => stop?.closest(".sentence").querySelector(STOP).focus();
    const list = (name) => target.matches(".word") && this.#toggle(name, target);
    const pick = () => {
      const text = key === "0" ? sentence.source : this.#draft.view(sentence).candidates[key - 1]?.text;
      if (text) this.#draft.choose(index, text);
    };
    const actions = {
      arrowleft: () => step(-1),
      arrowright: () => step(1),
      arrowup: () => firstOf(stops.findLast((stop) => indexOf(stop) < index)),
      arrowdown: () => firstOf(stops.find((stop) => indexOf(stop) > index)),
      home: () => stops[0].focus(),
      end: () => stops.at(-1).focus(),
      enter: () => this.#open(target),
      " ": () => this.#open(target),
      k: () => list("keep"),
      b: () => list("avoid"),
    };
    const action = /^\d$/.test(key) ? pick : actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
