// The two word lists under the panes.

import { byId, element, icon, redraw, toast } from "./dom.js";
import { parseList } from "./words.js";

const PHRASE_CHARS = 200;
const MOST_PHRASES = 5000;

function drawEntry(phrase) {
  const remove = element("button", { value: phrase, "aria-label": `Remove ${phrase}` }, icon("close"));
  return element("li", { class: "chip" }, phrase, remove);
}

export class WordList {
  #draft;
  #name;

  /** `name` is "keep" or "avoid". */
  constructor(draft, name) {
    this.#draft = draft;
    this.#name = name;
    const root = byId(name);
    const input = root.querySelector(".entries input");
    const remove = (phrases) => {
      draft.remove(name, phrases);
      // The clicked button is gone. On a touch screen, focus here would raise the keyboard.
      if (matchMedia("(hover: hover)").matches) input.focus({ preventScroll: true });
    };
    input.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing && this.#add(input.value)) input.value = "";
    };
    input.onpaste = (event) => {
      const text = event.clipboardData.getData("text");
      if (!/[\n\t]/.test(text)) return;
      event.preventDefault(); // The field would run the lines together.
      this.#add(text);
    };
    root.querySelector("ul").onclick = ({ target }) => {
      const button = target.closest("button");
      if (button) remove([button.value]);
    };
    root.querySelector(".clear-list").onclick = () => remove(draft.state.settings[name]);
  }

  render() {
    const phrases = this.#draft.state.settings[this.#name];
    const root = byId(this.#name);
    redraw(root.querySelector("ul"), phrases, () => phrases.map(drawEntry));
    root.querySelector(".clear-list").hidden = phrases.length < 2;
  }

  #add(text) {
    const phrases = parseList(text);
    if (phrases.some((phrase) => phrase.length > PHRASE_CHARS)) {
      toast(`A phrase can have up to ${PHRASE_CHARS} characters. Put commas between phrases.`);
    } else if (this.#draft.state.settings[this.#name].length + phrases.length > MOST_PHRASES) {
      toast(`A list can have up to ${MOST_PHRASES.toLocaleString("en")} phrases. Add fewer.`);
    } else if (phrases.length) {
      this.#draft.add(this.#name, phrases);
      return true;
    }
    return false;
  }
}
