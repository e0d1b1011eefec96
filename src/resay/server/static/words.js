// Words in a text: where they are, which of them changed, and where a listed phrase stands.
// The service has the last word on bans; these matches only choose what to mark and to redo.

const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const WORD = new RegExp(String.raw`${LETTER}+(?:['’]\p{L}+|[.,:]\p{N}+|-${LETTER}+)*`, "gu");
const GAP = /[\s\-‐‑]+/u;

export const wordsOf = (text) =>
  Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    text: word,
    start: index,
    end: index + word.length,
  }));

export const fold = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[’‘]/g, "'").split(GAP).join(" ").trim();

/** The words of `text`, each marked as changed unless it is in the longest run shared with `other`. */
export function compare(text, other) {
  const words = wordsOf(text);
  if (text === other) return words;
  const ours = words.map((word) => fold(word.text));
  const theirs = wordsOf(other).map((word) => fold(word.text));
  const shared = Array.from({ length: ours.length + 1 }, () => new Uint16Array(theirs.length + 1));
  for (let i = ours.length - 1; i >= 0; i--) {
    for (let j = theirs.length - 1; j >= 0; j--) {
      shared[i][j] =
        ours[i] === theirs[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  let j = 0;
  return words.map((word, i) => {
    while (j < theirs.length && ours[i] !== theirs[j] && shared[i][j + 1] > shared[i + 1][j]) j++;
    const changed = ours[i] !== theirs[j];
    if (!changed) j++;
    return { ...word, changed };
  });
}

const patterns = new Map();

function patternOf(phrase) {
  if (!patterns.has(phrase)) {
    const parts = phrase.replace(/\*+$/, "").split(GAP).filter(Boolean);
    const body = parts
      .map((part) => part.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]"))
      .join(GAP.source);
    const ending = phrase.endsWith("*") ? `${LETTER}*` : "";
    const whole = new RegExp(`(?<!${LETTER})${body}${ending}(?!${LETTER})`, "giu");
    patterns.set(phrase, { whole, first: fold(parts[0] ?? "") });
  }
  return patterns.get(phrase);
}

/** Where the phrases stand as whole words, in any case. A trailing * is any ending. */
export function find(text, phrases) {
  const folded = fold(text);
  return phrases.flatMap((phrase) => {
    const { whole, first } = patternOf(phrase);
    if (!folded.includes(first)) return []; // Far cheaper than the pattern, on a long list.
    return Array.from(text.matchAll(whole), ({ 0: found, index }) => ({
      text: found,
      start: index,
      end: index + found.length,
    }));
  });
}

export const holds = (text, phrases) => find(text, phrases).length > 0;

/** The phrases of a typed or pasted list, which is written like a word-list file. */
export const parseList = (text) =>
  text
    .split(/[\r\n]+/)
    .flatMap((line) => line.replace(/(^|\s)#.*|\t.*/, "").split(/(?<!\d),|,(?!\d{3})/))
    .map((phrase) => phrase.trim().replace(/^"(.*)"$/, "$1").replace(/\s+/g, " "))
    .filter((phrase) => wordsOf(phrase).length > 0);
