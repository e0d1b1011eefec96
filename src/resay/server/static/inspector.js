// The panel of one sentence: its alternatives, its original, and why it was left alone.

import { asSentence, byId, element, icon, redraw, setText } from "./dom.js";
import { marked } from "./marking.js";
import { compare, fold, holds } from "./words.js";

// The service says why; these add what the page's own controls can do about it.
const REMEDIES = {
  too_close: "Try again, or ask for more change.",
  meaning_changed: "Try again, or ask for less change.",
  constraints_unmet: "Try keeping or banning fewer words.",
  avoided_word_remains: "Try again, or change the banned word yourself.",
};

function reasonOf({ status, answer }) {
  if (answer?.error) return `Not rewritten: ${answer.error}.`;
  if (status !== "alone") return "";
  return `Left alone. ${asSentence(answer.reason)} ${REMEDIES[answer.reason_code] ?? ""}`;
}

function drawChoice(text, nodes, note) {
  const input = element("input", { type: "radio", name: "choice", value: text });
  const parts = [element("span", { class: "text" }, ...nodes), element("span", { class: "note" }, note)];
  return element("label", { class: "choice" }, input, ...parts);
}

function drawChoices(source, candidates) {
  const rewrites = candidates.map(({ text, change }) =>
    drawChoice(text, marked(text, source), `${Math.round(change * 100)}% changed`),
  );
  return [...rewrites, drawChoice(source, [source], "Original")];
}

/** The source's words that the rewrite has lost, each as a button that brings it back. */
function drawReplaced(source, text) {
  const lost = compare(source, text).filter((word) => word.changed && !holds(text, [word.text]));
  const chips = [...new Map(lost.map((word) => [fold(word.text), word.text])).values()].map((word) =>
    element("button", { class: "chip", value: word, "aria-label": `Keep ${word}` }, icon("keep"), word),
  );
  return chips.length ? [element("span", { class: "note" }, "Bring back"), ...chips] : [];
}

export class Inspector {
  #draft;

  constructor(draft, pane) {
    this.#draft = draft;
    const step = (by) => {
      const count = draft.state.sentences.length;
      pane.goTo((draft.selected + by + count) % count);
    };
    byId("previous").onclick = () => step(-1);
    byId("next").onclick = () => step(1);
    byId("close").onclick = () => pane.deselect();
    byId("again").onclick = () => draft.retry(draft.selected);
    byId("choices").onchange = ({ target }) => draft.choose(draft.selected, target.value);
    byId("replaced").onclick = ({ target }) => {
      const word = target.closest("button")?.value;
      if (!word) return;
      byId("again").focus({ preventScroll: true }); // The clicked button is about to go.
      draft.add("keep", [word], draft.selected);
    };
  }

  render() {
    const { selected, state } = this.#draft;
    byId("inspector").hidden = selected === null;
    if (selected === null) return;
    const { source } = state.sentences[selected];
    const view = this.#draft.view(state.sentences[selected]);
    const { status, text, candidates } = view;
    setText(byId("inspector-title"), `Sentence ${selected + 1} of ${state.sentences.length}`);
    setText(byId("reason"), reasonOf(view));
    byId("reason").hidden = !reasonOf(view);
    redraw(byId("choices"), [status === "waiting", source, candidates], () => {
      if (status === "waiting") return [element("p", { class: "choice note" }, "Rewriting…")];
      return candidates.length ? drawChoices(source, candidates) : [];
    });
    for (const input of byId("choices").querySelectorAll("input")) input.checked = input.value === text;
    redraw(byId("replaced"), [source, text], () => drawReplaced(source, text));
  }
}
