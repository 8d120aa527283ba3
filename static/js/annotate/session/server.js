// The three calls that the page makes, and what their failures mean.

const TIMEOUT_MS = 20_000;

/** `kind` is "unreachable", "broken" (it failed on this request), "link" or "refused". */
export class Failure extends Error {
  constructor(kind, message = "") {
    super(message);
    this.kind = kind;
  }
}

export function connect({ urls, annotator }) {
  /**
   * A reply counts only if it has the field `proof`. A proxy or a sign-in portal can answer 200
   * too, and after a redirect the browser asks again with a GET, which stores nothing.
   */
  async function call(method, url, proof, body) {
    const response = await fetch(url, {
      method,
      body: body && JSON.stringify(body),
      // The header, not the cookie, so that a tab stays its annotator's when another signs in.
      headers: { Authorization: `Link ${annotator.key}`, "Content-Type": "application/json" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => null);
    const reply = await response?.json().catch(() => null);
    const status = response?.status;
    if (reply?.[proof] && response.ok) return reply;
    if (reply && status === 401) throw new Failure("link");
    if (reply && (status === 400 || status === 409)) {
      throw new Failure("refused", reply.detail ?? Object.values(reply).flat().join(" "));
    }
    throw new Failure([400, 413, 500].includes(status) ? "broken" : "unreachable");
  }

  return {
    claim: () => call("POST", urls.claim, "situation"),
    submit: (submission) => call("POST", urls.judgements, "revision", submission),
    answered: (before) =>
      call("GET", before ? `${urls.judgements}?before=${before}` : urls.judgements, "tasks"),
  };
}
