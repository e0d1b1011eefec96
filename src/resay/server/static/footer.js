// Under the rewrite: how far it has come, and stop, undo and copy.

import { byId, element, plural, setText, toast } from "./dom.js";

async function writeClipboard(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page that another computer serves over plain HTTP has only the older way.
  const field = element("textarea", { class: "unseen" }, text);
  document.body.append(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  byId("copy").focus();
  if (!isCopied) throw new Error("not copied");
}

const breaksBan = ({ banned, answer }) => banned.length > 0 || answer?.reason_code === "avoided_word_remains";

function summarise(views) {
  const count = (...statuses) => views.filter(({ status }) => statuses.includes(status)).length;
  if (count("waiting")) return `Rewriting… ${views.length - count("waiting")} of ${views.length} done`;
  const others = [
    [count("alone"), "left alone"],
    [count("failed", "stopped"), "not done"],
    [views.filter(breaksBan).length, "breaking a ban"],
  ];
  const notes = others.filter(([number]) => number).map((note) => note.join(" "));
  return [`${plural(count("rewritten"), "sentence")} rewritten`, ...notes].join(" · ");
}

export class Footer {
  #draft;
  #source;

  constructor(draft, source) {
    this.#draft = draft;
    this.#source = source;
    byId("undo").onclick = () => draft.undo();
    byId("stop").onclick = () => draft.answers.stop();
    byId("copy").onclick = () => this.#copy();
    byId("source").addEventListener("input", () => this.render());
  }

  get #views() {
    return this.#draft.state.sentences.map((sentence) => this.#draft.view(sentence));
  }

  render() {
    const views = this.#views;
    const waiting = views.filter(({ status }) => status === "waiting").length;
    const summary = this.#source.isEdited ? "Your text has changed. Rewrite to catch up." : summarise(views);
    setText(byId("summary"), views.length ? summary : "");
    byId("result").setAttribute("aria-busy", waiting > 0);
    byId("progress").hidden = byId("stop").hidden = !waiting;
    byId("progress").style.setProperty("--done", `${100 - (100 * waiting) / (views.length || 1)}%`);
    byId("welcome").hidden = views.length > 0;
    byId("copy").disabled = !views.length || waiting > 0;
    byId("undo").disabled = !this.#draft.canUndo;
  }

  async #copy() {
    try {
      await writeClipboard(this.#draft.output);
      toast(this.#views.some(breaksBan) ? "Copied, but a banned word is still in it." : "Copied.");
    } catch {
      toast("The browser would not copy. Select the text, and copy it yourself.");
    }
  }
}
