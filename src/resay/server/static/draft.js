// The text being rewritten, and all that a writer can do to it.
// A state is never altered, only replaced, so undoing is going back to the one before.

import { Answers } from "./answers.js";
import { find, fold, holds } from "./words.js";

const ALTERNATIVES = 4;
const UNDO_STEPS = 100;

/** The service forces every kept phrase in, so a sentence is given only those that are its own. */
function keptIn({ source, pinned }, { keep, avoid }) {
  const own = [...find(source, keep), ...pinned.flatMap((word) => find(word, keep))];
  const phrases = [...new Set(own.map((found) => found.text))];
  const banned = new Set(phrases.length ? avoid.map(fold) : []);
  return phrases.filter((phrase) => !banned.has(fold(phrase)));
}

/** The sentence with a new request, which is yet to be answered. */
function redone(sentence, settings, seed = 0) {
  const request = {
    text: sentence.source,
    n: ALTERNATIVES,
    keep: keptIn(sentence, settings),
    avoid: settings.avoid,
    avoid_forms: settings.forms,
    style: settings.style || null,
    model: settings.model || null,
    change: settings.change,
    decode: seed ? "sample" : "beam",
    seed,
  };
  return { ...sentence, request, choice: null };
}

/** A test of whether a text meets what has joined the lists since the sentence was asked for. */
function newRules(sentence, settings) {
  const { keep, avoid } = sentence.request;
  const asked = new Set(avoid === settings.avoid ? [] : avoid);
  const banned = avoid === settings.avoid ? [] : settings.avoid.filter((phrase) => !asked.has(phrase));
  const kept = keptIn(sentence, settings).filter((phrase) => !keep.includes(phrase));
  return (text) => !holds(text, banned) && kept.every((phrase) => holds(text, [phrase]));
}

export class Draft {
  /** The index of the sentence that the writer is looking at, or null. */
  selected = null;
  #history = [];
  #views = new WeakMap();
  #onChange;

  constructor(settings, onChange) {
    this.state = { text: "", sentences: [], settings };
    this.#onChange = onChange;
    this.answers = new Answers(() => this.#refresh());
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** How a sentence stands: its status, the text to show, its alternatives and any reason. */
  view(sentence) {
    const { settings } = this.state;
    const answer = this.answers.get(sentence.request);
    const cached = this.#views.get(sentence);
    if (cached && cached.answer === answer && cached.settings === settings) return cached;
    const fits = newRules(sentence, settings);
    const candidates = (answer?.candidates ?? []).filter((candidate) => fits(candidate.text));
    const text = sentence.choice ?? answer?.candidates?.[0]?.text ?? sentence.source;
    let status = text === sentence.source ? "restored" : "rewritten";
    if (!answer) status = "waiting";
    else if (answer.error) status = answer.stopped ? "stopped" : "failed";
    else if (!answer.candidates.length) status = "alone";
    const kept = find(text, settings.keep);
    const isKept = (hit) => kept.some(({ start, end }) => start <= hit.start && hit.end <= end);
    const isOriginal = status !== "rewritten" && status !== "waiting"; // Only it can break a ban.
    const banned = !isOriginal ? [] : find(text, settings.avoid).filter((hit) => !isKept(hit));
    const view = { answer, settings, status, text, candidates, kept, banned };
    this.#views.set(sentence, view);
    return view;
  }

  /** The whole rewrite, with the source's own spaces and line breaks between its sentences. */
  get output() {
    const { text, sentences } = this.state;
    const pieces = sentences.map((sentence) => sentence.gap + this.view(sentence).text);
    return pieces.join("") + text.slice(sentences.at(-1)?.end ?? 0);
  }

  /** Rewrite a text. Sentences that were there before keep their answers and the writer's picks. */
  setText(text, sources) {
    const { sentences: before, settings } = this.state;
    const reusable = before.filter((sentence) => !this.answers.get(sentence.request)?.error);
    if (text === this.state.text && reusable.length === before.length) return false;
    let position = 0;
    const sentences = sources.map((source) => {
      const start = text.indexOf(source, position); // The service's offsets are not UTF-16's.
      const place = { gap: text.slice(position, start), start, end: start + source.length };
      position = place.end;
      const index = reusable.findIndex((sentence) => sentence.source === source);
      const sentence = index < 0 ? redone({ source, pinned: [] }, settings) : reusable.splice(index, 1)[0];
      return { ...sentence, ...place };
    });
    this.selected = null;
    this.#commit({ text, sentences });
    return true;
  }

  /** Change the style, the amount of change, the model or `forms`, and redo every sentence. */
  configure(changes) {
    const settings = { ...this.state.settings, ...changes };
    this.#commit({ settings, sentences: this.state.sentences.map((each) => redone(each, settings)) });
  }

  /** Take settings that the writer did not choose here, so that there is nothing to undo. */
  adopt(changes) {
    this.#history = [];
    this.state = { ...this.state, ...this.#withSettings({ ...this.state.settings, ...changes }) };
    this.#refresh();
  }

  /** Add phrases to "keep" or "avoid", taking them out of the other. `index` is redone for sure. */
  add(list, phrases, index = null) {
    const other = list === "keep" ? "avoid" : "keep";
    const { settings } = this.state;
    const added = new Map(phrases.map((phrase) => [fold(phrase), phrase]));
    const without = (entries) => entries.filter((entry) => !added.has(fold(entry)));
    const lists = { [list]: [...without(settings[list]), ...added.values()], [other]: without(settings[other]) };
    const next = this.#withSettings({ ...settings, ...lists });
    if (index !== null) {
      const sentence = next.sentences[index];
      const brought = list === "keep" ? phrases.filter((phrase) => !holds(sentence.source, [phrase])) : [];
      next.sentences[index] = redone({ ...sentence, pinned: [...sentence.pinned, ...brought] }, next.settings);
    }
    this.#commit(next);
  }

  remove(list, phrases) {
    const { settings } = this.state;
    const removed = new Set(phrases.map(fold));
    const remaining = settings[list].filter((entry) => !removed.has(fold(entry)));
    this.#commit(this.#withSettings({ ...settings, [list]: remaining }));
  }

  choose(index, choice) {
    const sentence = this.state.sentences[index];
    if (this.view(sentence).text !== choice) this.#replace(index, { ...sentence, choice });
  }

  /** Ask again: in the same way after a failure, and otherwise for a fresh sample. */
  retry(index) {
    const sentence = this.state.sentences[index];
    const seed = sentence.request.seed + (this.view(sentence).answer?.error ? 0 : 1);
    this.#replace(index, redone(sentence, this.state.settings, seed));
  }

  select(index) {
    this.selected = index;
    this.#refresh();
  }

  undo() {
    if (!this.canUndo) return;
    const previous = this.#history.pop();
    if (previous.text !== this.state.text) this.selected = null;
    this.state = previous;
    this.#refresh();
  }

  /** New lists, with only those sentences redone that they bear on. */
  #withSettings(settings) {
    const old = this.state.settings;
    const listed = new Set(settings.avoid);
    const unbanned = old.avoid.filter((phrase) => !listed.has(phrase));
    // Only the service knows a word's forms, so it must see every sentence again.
    const bansDiffer = unbanned.length > 0 || settings.avoid.length !== old.avoid.length;
    const redoAll = settings.forms !== old.forms || (settings.forms && bansDiffer);
    const sentences = this.state.sentences.map((sentence) => {
      const { status, text } = this.view(sentence);
      const isFreed =
        holds(sentence.source, unbanned) || keptIn(sentence, settings).length < keptIn(sentence, old).length;
      const isUnsettled = status === "waiting" || status === "failed";
      const mustRedo = redoAll || isUnsettled || isFreed || !newRules(sentence, settings)(text);
      return mustRedo ? redone(sentence, settings) : sentence;
    });
    return { settings, sentences };
  }

  #replace(index, sentence) {
    this.#commit({ sentences: this.state.sentences.with(index, sentence) });
  }

  #commit(changes) {
    this.#history = [...this.#history.slice(1 - UNDO_STEPS), this.state];
    this.state = { ...this.state, ...changes };
    this.#refresh();
  }

  #refresh() {
    const requests = this.state.sentences.map((sentence) => sentence.request);
    if (this.selected !== null) requests.unshift(...requests.splice(this.selected, 1));
    this.answers.want(requests);
    this.#onChange();
  }
}
