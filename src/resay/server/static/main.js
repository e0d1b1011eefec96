// Joins the draft to the parts of the page that show it.

import { showAlert } from "./dom.js";
import { Draft } from "./draft.js";
import { Footer } from "./footer.js";
import { Inspector } from "./inspector.js";
import { WordList } from "./lists.js";
import { ResultPane } from "./result.js";
import { SourcePane } from "./source.js";
import { onSavedElsewhere, recall, remember } from "./storage.js";
import { Toolbar } from "./toolbar.js";

const draft = new Draft(recall().settings, render);
const toolbar = new Toolbar(draft);
const source = new SourcePane(draft);
const result = new ResultPane(draft);
const parts = [
  toolbar,
  source,
  result,
  new Inspector(draft, result),
  new Footer(draft, source),
  new WordList(draft, "keep"),
  new WordList(draft, "avoid"),
];

let saved = draft.state.settings;
let isFromAnotherTab = false;
let failure;

function render() {
  const { settings, sentences } = draft.state;
  const failed = sentences.map((sentence) => draft.view(sentence)).find(({ status }) => status === "failed");
  if (failure !== failed?.answer.error) showAlert((failure = failed?.answer.error));
  if (saved !== settings && !isFromAnotherTab) remember(settings);
  saved = settings;
  for (const part of parts) part.render();
}

// Tabs share the word lists, so that one never saves over another's additions.
onSavedElsewhere(() => {
  const { keep, avoid, forms } = recall().settings;
  const ours = draft.state.settings;
  if (JSON.stringify([keep, avoid, forms]) === JSON.stringify([ours.keep, ours.avoid, ours.forms])) return;
  isFromAnotherTab = true;
  draft.adopt({ keep, avoid, forms });
  isFromAnotherTab = false;
});

addEventListener("keydown", (event) => {
  if (event.target.closest("dialog")) return;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.shiftKey;
  const isTyping = event.target.matches("textarea, .entries input") && event.target.value !== "";
  if (event.key === "Escape") result.deselect();
  else if (isCommand && event.key === "Enter") source.rewrite();
  else if (isCommand && event.key === "z" && !isTyping && event.target.id !== "source") draft.undo();
  else return;
  event.preventDefault();
});

render();
toolbar.connect();
