// One annotator's work: the tasks in hand, drafts, and keeping in step with the server.
//
// A piece of work is `{ task, answers, flag, comment }`; only the task is always there.
// In the tutorial it is a lesson, which also has the `feedback` on its last attempt, and the
// `sentComment` that went with that attempt.

import { History } from "./history.js";
import { Outbox } from "./outbox.js";
import { Failure } from "./server.js";

const RETRY_MS = [500, 1000, 2000, 4000, 8000];
const POLL_MS = 15_000;

/** Equal for equal answers, in whatever order the database gave their keys. */
const content = ({ answers, flag, comment }) =>
  JSON.stringify([answers, flag, comment], (_, value) =>
    value?.constructor === Object ? Object.entries(value).sort() : value,
  );

const texts = ({ segments, outputs }) =>
  JSON.stringify([segments.map(({ source }) => source), outputs.map(({ text }) => text)]);

export const isLesson = (work) => work?.task.training === "tutorial";

/** Sends "change" whenever its state may differ, and "elsewhere" with another tab's work. */
export class Session extends EventTarget {
  hand = [];
  /** The server's word on why the hand is empty. Null until it has had every answer. */
  situation = null;
  /** The kind of the failure that holds up sending, or null. */
  trouble = null;
  /** Lessons that this tab is done with, but that the server may still send. */
  #lessonsLeft = new Set();
  #recovered = new Set();
  #claimWanted = true;
  #syncing = false;
  #failures = 0;
  #renewedAt = Date.now();
  #timer;

  constructor({ annotator, lease_seconds, protocol_version }, store, server) {
    super();
    Object.assign(this, { store, server, renewEvery: (lease_seconds * 1000) / 3 });
    this.protocolVersion = protocol_version;
    this.outbox = new Outbox(store, server);
    this.history = new History(server);
    this.answered = annotator.answered + this.#unsentFirstAnswers();
    this.activeSeconds = annotator.active_seconds;
    for (const work of [...this.outbox.refused, ...this.outbox.waiting]) {
      if (!isLesson(work)) this.history.record(work);
    }
    store.watch((kind, work) => this.#hear(kind, work));
    addEventListener("online", () => this.sync());
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
  }

  /** Unfinished drafts come first, even those whose lease has run out. */
  next() {
    const drafts = this.store.all("draft").sort((a, b) => a.task.id - b.task.id);
    if (drafts.length || !this.hand.length) return drafts[0];
    const { answers, feedback, ...task } = this.hand[0];
    return { task, answers, feedback };
  }

  draftOf(work) {
    return this.store.get("draft", work.task.id) ?? work;
  }

  keepDraft(work) {
    this.store.set("draft", work.task.id, work);
  }

  /** Safe in the outbox when this returns. An earlier answer left as it was is not sent again. */
  submit(work, times) {
    const earlier = this.history.find(work.task.id);
    const wasRefused = this.store.get("refused", work.task.id);
    if (!earlier || wasRefused || content(earlier) !== content(work)) {
      const entry = { ...work, isFirst: !earlier && !work.isRevision && !work.task.training };
      this.#note(this.outbox.add(entry, { ...times, protocol_version: this.protocolVersion }));
    }
    if (isLesson(work) && !work.flag) this.keepDraft({ ...work, sentComment: work.comment });
    else this.leave(work);
    this.sync();
  }

  /** Be done with a piece of work that has been submitted. */
  leave(work) {
    this.store.delete("draft", work.task.id);
    if (isLesson(work)) this.#lessonsLeft.add(work.task.id);
    this.hand = this.hand.filter(({ id }) => id !== work.task.id);
  }

  /** Call on any sign of life, so that only someone who is really here keeps their leases. */
  stayAlive() {
    if (Date.now() - this.#renewedAt < this.renewEvery) return;
    this.#renewedAt = Date.now();
    this.#claimWanted = true;
    this.sync();
  }

  /** Send, then claim, one call at a time: a claim never crosses an answer on its way. */
  async sync() {
    if (this.#syncing || this.trouble === "link") return;
    this.#syncing = true;
    clearTimeout(this.#timer);
    this.#claimWanted ||= !this.hand.length;
    try {
      do await this.#exchange();
      while (this.outbox.waiting.length || this.#claimWanted);
      [this.trouble, this.#failures] = [null, 0];
      if (!this.hand.length)
        this.#timer = setTimeout(() => document.hidden || this.sync(), POLL_MS);
    } catch (failure) {
      if (!(failure instanceof Failure)) throw failure;
      this.trouble = failure.kind;
      this.#timer = setTimeout(() => this.sync(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    } finally {
      this.#syncing = false;
      this.#changed();
    }
  }

  async #exchange() {
    let stuck;
    try {
      await this.outbox.flush((receipt) => {
        this.trouble = null;
        this.#claimWanted ||= receipt?.state !== "open"; // a refusal has no receipt
        this.#take([...this.hand, ...(receipt?.tasks ?? [])]);
      });
    } catch (failure) {
      // One answer on which the server fails must not keep the annotator from other work.
      if (failure.kind !== "broken") throw failure;
      stuck = failure;
    }
    if (this.#claimWanted) {
      // A lesson may rightly come back, once the server has had every attempt at it.
      if (!this.outbox.waiting.length) this.#lessonsLeft.clear();
      const { tasks, situation, answered } = await this.server.claim();
      // An answer given meanwhile may have been the last, which this reply cannot know.
      this.#claimWanted = this.outbox.waiting.length > 0;
      this.#renewedAt = Date.now();
      this.situation = this.#claimWanted ? null : situation;
      this.answered = answered + this.#unsentFirstAnswers();
      this.#take(tasks);
    }
    if (stuck) throw stuck;
  }

  /** Make these the hand, less those that are answered here already. */
  #take(tasks) {
    for (const task of tasks) this.#recover(task);
    const unanswered = tasks.filter(({ id }) => !this.history.find(id) && !this.#lessonsLeft.has(id));
    this.hand = [...new Map(unanswered.map((task) => [task.id, task])).values()];
    this.#changed();
  }

  /** A site that was restored from a backup asks again for answers that it had. Send them, once. */
  #recover(task) {
    const earlier = this.history.find(task.id);
    if (!earlier || this.outbox.holds(task.id) || this.#recovered.has(task.id)) return;
    this.#recovered.add(task.id);
    this.#claimWanted = true;
    if (texts(earlier.task) === texts(task)) return this.outbox.add(earlier, earlier.times, earlier.key);
    // The id has gone to another screen.
    this.history.forget(task.id);
    for (const kind of ["refused", "draft"]) this.store.delete(kind, task.id);
  }

  /** Account for an answer that has entered the outbox, in this tab or another. */
  #note(entry) {
    if (!isLesson(entry)) this.history.record(entry);
    this.hand = this.hand.filter(({ id }) => id !== entry.task.id);
    this.answered += entry.isFirst;
    if (!entry.task.training) this.activeSeconds += entry.times.active_seconds;
    this.situation = null;
    // Receipts refill the hand. If it runs low all the same, one was lost or the work is ending.
    this.#claimWanted ||= this.hand.length < 2 || isLesson(entry);
  }

  /** Another tab has stored this record, or has deleted one if there is no `work`. */
  #hear(kind, work) {
    if (kind === "outbox" && work) this.#note(work);
    if (work && (kind === "outbox" || kind === "draft")) {
      this.dispatchEvent(new CustomEvent("elsewhere", { detail: { kind, work } }));
    }
    // The other tab may be closed before it has sent this.
    if (kind === "outbox") this.sync();
    this.#changed();
  }

  #unsentFirstAnswers() {
    return this.outbox.waiting.filter((entry) => entry.isFirst).length;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
