// One annotator's records in this browser.
//
// The kinds of record are `draft` (an unfinished screen), `outbox` (an answer not yet confirmed),
// `refused` (one that the server would not take), `time` (spent on a task so far) and `setting`.
// Each record has a key of its own, so that two tabs never overwrite each other's lists.

export class Store {
  /** What the browser would not keep, because its storage is full or switched off. */
  #unstored = new Map();
  #prefix;

  constructor(annotatorId) {
    this.#prefix = `evalsite:${annotatorId}:`;
  }

  /** Whether closing the tab now would lose work. */
  get atRisk() {
    return [...this.#unstored.keys()].some((key) => /:(outbox|draft|refused):/.test(key));
  }

  get(kind, id) {
    return this.#read(`${this.#prefix}${kind}:${id}`);
  }

  all(kind) {
    const keys = new Set([...Object.keys(browserStorage() ?? {}), ...this.#unstored.keys()]);
    return [...keys]
      .filter((key) => key.startsWith(`${this.#prefix}${kind}:`))
      .map((key) => this.#read(key))
      .filter(Boolean);
  }

  set(kind, id, record) {
    const [key, json] = [`${this.#prefix}${kind}:${id}`, JSON.stringify(record)];
    try {
      localStorage.setItem(key, json);
      this.#unstored.delete(key);
    } catch {
      this.#unstored.set(key, json);
    }
  }

  delete(kind, id) {
    const key = `${this.#prefix}${kind}:${id}`;
    this.#unstored.delete(key);
    browserStorage()?.removeItem(key);
  }

  /** Hear of other tabs' changes: the kind, and the record unless it was deleted. */
  watch(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(this.#prefix)) return;
      listener(key.slice(this.#prefix.length).split(":")[0], JSON.parse(newValue));
    });
  }

  #read(key) {
    return JSON.parse(this.#unstored.get(key) ?? browserStorage()?.getItem(key) ?? null);
  }
}

/** Where site data is blocked, even naming `localStorage` throws. */
function browserStorage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
