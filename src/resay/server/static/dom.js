// Small helpers for the document. Text only ever enters it as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  use.setAttribute("href", `#i-${name}`);
  svg.append(use);
  return svg;
}

const drawn = new WeakMap();

/** Fill a node again only if `inputs` have changed, so that focus and selection survive. */
export function redraw(node, inputs, build) {
  const key = JSON.stringify(inputs);
  if (drawn.get(node) === key) return false;
  drawn.set(node, key);
  node.replaceChildren(...build());
  return true;
}

/** A screen reader repeats a live region whenever it is written, even with the same text. */
export const setText = (node, text) => redraw(node, text, () => (text ? [text] : []));

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** One of the service's messages, written as a sentence. */
export const asSentence = (message) => message[0].toUpperCase() + message.slice(1).replace(/\.?$/, ".");

let toastTimer;

export function toast(message) {
  setText(byId("toast"), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId("toast"), ""), 3000);
}

export function showAlert(message) {
  setText(byId("alert"), message && asSentence(message));
  byId("alert").hidden = !message;
  if (message) byId("alert").scrollIntoView({ block: "nearest" });
}
