// The service's answers, by request. Whatever is wanted is fetched, and the rest is called off.

import { call } from "./api.js";

const AT_ONCE = 4; // The service decodes these together; a browser opens only six connections.

export class Answers {
  #known = new WeakMap();
  #running = new Map();
  #wanted = [];
  #onAnswer;

  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /** A result, or `{ error }`, or undefined while it is awaited. */
  get(request) {
    return this.#known.get(request);
  }

  /** Work on these requests, the most urgent first. */
  want(requests) {
    this.#wanted = requests;
    for (const [request, controller] of this.#running) {
      if (requests.includes(request) && !this.get(request)) continue;
      controller.abort();
      this.#running.delete(request);
    }
    const awaited = requests.filter((request) => !this.get(request));
    // The very first goes alone, so that there is soon something to read.
    const atOnce = awaited.length === requests.length ? 1 : AT_ONCE;
    for (const request of awaited) {
      if (this.#running.size < atOnce && !this.#running.has(request)) this.#fetch(request);
    }
  }

  stop() {
    for (const request of this.#wanted) {
      if (!this.get(request)) this.#known.set(request, { error: "you stopped before its turn", stopped: true });
    }
    this.#onAnswer();
  }

  async #fetch(request) {
    const controller = new AbortController();
    this.#running.set(request, controller);
    const answer = await call("v1/rewrite", JSON.stringify(request), controller.signal).catch(
      (error) => ({ error: error.message }),
    );
    if (controller.signal.aborted) return;
    this.#running.delete(request);
    this.#known.set(request, answer);
    this.#onAnswer();
  }
}
