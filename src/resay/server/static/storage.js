// What the browser remembers: the word lists and the settings, but never the text.

import { showAlert } from "./dom.js";

const KEY = "resay";
const VERSION = 1;

function read() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {}; // Storage is blocked, or the entry is damaged.
  }
}

export function recall() {
  let saved = read();
  if (saved.version > VERSION) {
    showAlert("a newer resay saved your word lists, so they are left untouched; upgrade to use them");
    saved = {};
  }
  const text = (value) => (typeof value === "string" ? value : "");
  const list = (value) => (Array.isArray(value) ? value.filter(text) : []);
  return {
    theme: text(saved.theme),
    settings: {
      keep: list(saved.keep),
      avoid: list(saved.avoid),
      forms: saved.forms === true,
      style: text(saved.style),
      model: text(saved.model),
      change: ["none", "low", "high"].includes(saved.change) ? saved.change : "medium",
    },
  };
}

export function remember(values) {
  const saved = read();
  if (saved.version > VERSION) return;
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...saved, ...values, version: VERSION }));
  } catch {
    showAlert("this browser will not save your word lists; allow site data to keep them");
  }
}

/** Listen for changes that another tab makes. */
export function onSavedElsewhere(listener) {
  addEventListener("storage", (event) => event.key === KEY && listener());
}
