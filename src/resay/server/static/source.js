// The left-hand pane: the writer's own text.

import { call } from "./api.js";
import { byId, element, plural, redraw, setText, showAlert, toast } from "./dom.js";
import { wordsOf } from "./words.js";

const EXAMPLE = `Thank you for getting in touch about your order. We are sorry that the parcel did not arrive on time. Our team is looking into the problem and will contact you within 2 days.

If you would like a refund, please fill in the form on our website. Most customers get their money back quickly.`;

export class SourcePane {
  #input = byId("source");
  #draft;
  #shown = "";

  constructor(draft) {
    this.#draft = draft;
    this.#input.oninput = ({ inputType }) => {
      this.render();
      if (inputType === "insertFromPaste" || inputType === "insertFromDrop") this.rewrite();
    };
    byId("rewrite").onclick = async () => {
      await this.rewrite();
      byId("result-pane").scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    byId("example").onclick = () => {
      this.#input.value = EXAMPLE;
      this.render();
      byId("rewrite").focus({ preventScroll: true });
      this.rewrite();
    };
    byId("clear").onclick = () => {
      if (this.#input.value === draft.state.text) draft.setText("", []);
      else this.#clearUndoably();
      this.#input.focus();
    };
    if (/Mac|iPhone|iPad/.test(navigator.platform)) byId("rewrite-keys").textContent = "⌘ ↵";
  }

  /** Whether the writer has typed since the last rewrite. */
  get isEdited() {
    return this.#input.value !== this.#draft.state.text;
  }

  async rewrite() {
    const text = this.#input.value;
    showAlert("");
    try {
      const { sentences } = await call("v1/sentences", JSON.stringify({ text }));
      if (text !== this.#input.value) return;
      const isNew = this.#draft.setText(text, sentences.map((sentence) => sentence.text));
      if (!isNew && sentences.length) toast("Up to date. Click a sentence for other ways to say it.");
    } catch (error) {
      showAlert(error.message);
    }
  }

  render() {
    const { state, selected } = this.#draft;
    // Undoing brings back an earlier text, but never over words that the writer has typed since.
    if (state.text !== this.#shown && this.#input.value === this.#shown) this.#input.value = state.text;
    this.#shown = state.text;
    const text = this.#input.value;
    const { start, end } = (!this.isEdited && state.sentences[selected]) || { start: 0, end: 0 };
    const mark = element("mark", {}, text.slice(start, end));
    const isRedrawn = redraw(byId("mirror"), [text, start, end], () => {
      setText(byId("count"), plural(wordsOf(text).length, "word"));
      return [text.slice(0, start), mark, `${text.slice(end)}\n`];
    });
    const sheet = this.#input.closest(".sheet");
    if (isRedrawn && end) sheet.scrollTo({ top: mark.offsetTop - sheet.clientHeight / 3, behavior: "smooth" });
    byId("example").hidden = text !== "";
    byId("clear").hidden = text === "";
    byId("rewrite").disabled = !text.trim();
  }

  // Text that was never rewritten is in no state of the draft, so the browser's undo must hold it.
  #clearUndoably() {
    this.#input.select();
    document.execCommand("delete");
    this.#draft.setText("", []);
  }
}
