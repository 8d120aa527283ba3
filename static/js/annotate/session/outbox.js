// Answers wait here, in the browser's storage, until the server has confirmed them.

export class Outbox {
  constructor(store, server) {
    this.store = store;
    this.server = server;
  }

  /** Oldest first, for a revision must arrive after the answer that it replaces. */
  get waiting() {
    return this.store.all("outbox").sort((a, b) => a.order - b.order);
  }

  /** Answers that the server would not take, each with its `reason`. */
  get refused() {
    return this.store.all("refused");
  }

  holds(taskId) {
    return this.waiting.some(({ task }) => task.id === taskId);
  }

  /** `work` is `{ task, answers, flag, comment, isFirst }`. Its old `key` makes it a resend. */
  add(work, times, key = newKey()) {
    const entry = { ...work, times, key, order: (this.waiting.at(-1)?.order ?? 0) + 1 };
    this.store.set("outbox", key, entry);
    this.store.delete("refused", work.task.id);
    return entry;
  }

  /**
   * Send all that waits, and throw if some of it must be tried again. An answer on which the server
   * fails is `stuck`: it holds up later answers to its own task, and no others.
   */
  async flush(onSent) {
    const stuck = new Map();
    for (let entry; (entry = this.waiting.find(({ task }) => !stuck.has(task.id)));) {
      const { task, key, answers, flag, comment, times } = entry;
      let receipt;
      try {
        receipt = await this.server.submit({ task: task.id, key, answers, flag, comment, ...times });
        this.store.delete("refused", task.id);
        this.#keepFeedback(task.id, receipt.feedback);
      } catch (failure) {
        if (failure.kind === "broken") {
          stuck.set(task.id, failure);
          continue;
        }
        if (failure.kind !== "refused") throw failure;
        this.store.set("refused", task.id, { ...entry, reason: failure.message });
      }
      this.store.delete("outbox", key);
      onSent(receipt);
    }
    if (stuck.size) throw stuck.values().next().value;
  }

  /** A tutorial screen stays a draft until its feedback has been read. */
  #keepFeedback(taskId, feedback) {
    const draft = this.store.get("draft", taskId);
    if (!feedback || !draft) return;
    const answers = feedback.solution ?? draft.answers;
    this.store.set("draft", taskId, { ...draft, answers, feedback });
  }
}

/** A version 4 UUID. `crypto.randomUUID` does not exist over plain http. */
function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
