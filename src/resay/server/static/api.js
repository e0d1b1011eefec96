// Calls to the service. They wait out a full queue, and ask for the token if one is needed.

import { byId } from "./dom.js";

const UNREACHABLE = "the service cannot be reached; check that resay serve is still running";

let token = "";
let signingIn = null;

try {
  token = sessionStorage.getItem("resay-token") ?? "";
} catch {
  // Storage is blocked, so the token is asked for on each visit.
}

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

function askForToken() {
  const dialog = byId("sign-in");
  byId("token-help").textContent = token
    ? "That token was not accepted. Check it, and try again."
    : "Ask whoever started the service. This tab remembers the token until you close it.";
  byId("token").value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      signingIn = null;
      resolve(dialog.returnValue === "given");
      token = byId("token").value.trim();
      sessionStorage.setItem("resay-token", token);
    };
  });
}

/** The JSON answer to a GET or, with `body` (JSON text), to a POST. Throws with a message to show. */
export async function call(path, body, signal) {
  for (;;) {
    const headers = { "Content-Type": "application/json" };
    if (token) headers.Authorization = `Bearer ${token}`;
    let response;
    try {
      response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal });
    } catch {
      throw new Error(UNREACHABLE);
    }
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    if (["busy", "loading"].includes(answer?.error_code)) {
      await sleep(Number(response.headers.get("Retry-After")) || 1);
    } else if (response.status !== 401) {
      throw new Error(answer?.error ?? UNREACHABLE);
    } else if (!(await (signingIn ??= askForToken()))) {
      throw new Error("this service needs a token; reload the page to give it");
    }
  }
}
