// Puts one piece of work after another on the page, and hands each to the session.

import { byId, fill } from "../dom.js";
import { drawScreen } from "../screen.js";
import { Clock } from "../session/clock.js";
import { isLesson } from "../session/session.js";
import { guardAgainstSlips } from "./guards.js";
import { setting } from "./panels.js";
import { showInterlude, showProgress, showSaving } from "./status.js";
import { isSettled, showTraining } from "./training.js";

// The server has every answer, and no more work for this annotator.
const ENDS = ["finished", "waiting", "closed", "excluded", "declined", "unqualified"];

export class Desk {
  work;
  screen;
  lastTask;

  constructor(setup, session) {
    const { store } = session;
    Object.assign(this, { setup, session, store });
    this.clock = new Clock(store, () => session.stayAlive());
    this.screenChanged = guardAgainstSlips();
    this.advances = setting(store, "advance");
    this.recent = store.get("setting", "recent") ?? [];
    session.addEventListener("change", () => {
      // After closing, an answer would not count, so a screen not yet begun is taken away.
      const isFutile = session.situation === "closed" && this.#isUntouched();
      if (isFutile || (!this.work && session.next())) this.show(session.next());
      else if (this.#hasNewFeedback()) this.show(session.draftOf(this.work));
      else this.report();
    });
    session.addEventListener("elsewhere", ({ detail: { kind, work } }) => {
      if (work.task.id !== this.work?.task.id) return;
      // A lesson stays on screen after an attempt, and its draft will bring the feedback.
      if (kind === "outbox" && isLesson(work) && !work.flag) return;
      if (kind === "outbox") this.clock.take(); // the other tab has sent its own time
      this.show(kind === "draft" ? work : this.#nextBut(work.task.id));
    });
  }

  /** Without any work, show why there is none. */
  show(work) {
    if (this.work?.task.id !== work?.task.id) this.lastTask = this.work?.task;
    this.screen?.remove();
    this.screen = undefined;
    this.work = work && {
      ...work,
      isRevision: work.isRevision || Boolean(this.session.history.find(work.task.id)),
    };
    this.clock.turnTo(work?.task.id);
    this.screenChanged();
    this.say("");
    byId("comment").value = work?.comment ?? "";
    this.showComment(Boolean(work?.comment));
    if (work) this.#draw(work);
    this.report();
  }

  #isUntouched() {
    return this.work && !this.work.isRevision && !this.store.get("draft", this.work.task.id);
  }

  #hasNewFeedback() {
    if (!isLesson(this.work)) return false;
    const feedback = (work) => JSON.stringify(work.feedback);
    return feedback(this.session.draftOf(this.work)) !== feedback(this.work);
  }

  #awaitsVerdict() {
    return isLesson(this.work) && this.session.outbox.holds(this.work.task.id);
  }

  #draw({ task, answers, flag }) {
    this.screen = drawScreen(byId("screen"), this.setup, task, {
      answers,
      lastTask: this.lastTask,
      recent: this.recent,
      keysFrom: document,
      onChange: () => this.changed(),
      onComplete: () => byId("advance").checked && !this.work.feedback && this.submit(),
      onSubmit: () => this.submit(),
    });
    byId("screen").dataset.task = task.id;
    this.advances(!this.screen.isGradual);
    byId("revising-note").textContent = flag
      ? fill(gettext("You skipped this item: %(flag)s"), { flag })
      : gettext("You have answered this item. Change what you need to, then submit.");
    scrollTo(0, 0);
    this.screen.focus();
    for (const { media } of this.session.hand.slice(0, 3).flatMap((one) => one.segments)) {
      if (media?.type.startsWith("image/")) new Image().src = media.url;
    }
  }

  changed() {
    Object.assign(this.work, { answers: this.screen.answers, comment: byId("comment").value });
    this.session.keepDraft(this.work);
    this.store.set("setting", "recent", this.recent);
    if (byId("message").classList.contains("problem")) this.say("");
    this.report();
  }

  submit() {
    if (!this.work || this.#awaitsVerdict()) return;
    const { flag, task, sentComment } = this.work;
    // A comment travels only with an answer, so one on a lesson's verdict takes another attempt.
    if (isSettled(this.work) && byId("comment").value.trim() === sentComment) {
      return this.#leaveLesson();
    }
    const missing = this.screen.pointOutMissing();
    // A skipped item that was only looked at again stays skipped.
    if (missing && flag && !this.store.get("draft", task.id)) this.skip(flag);
    else if (missing) this.say(missing, "problem");
    else this.#handIn({ answers: this.screen.answers, flag: "" }, this.screen.summary());
  }

  skip(flag) {
    if (this.work) this.#handIn({ answers: {}, flag }, gettext("Skipped"));
  }

  #handIn(content, summary) {
    const comment = byId("comment").value.trim();
    const { task, isRevision } = this.work;
    this.session.submit({ task, isRevision, comment, ...content }, this.clock.take());
    this.show(this.store.get("draft", task.id) ?? this.session.next());
    if (summary && !this.#awaitsVerdict())
      this.say(fill(gettext("Last answer: %(summary)s"), { summary }));
  }

  #leaveLesson() {
    const reading = this.clock.take();
    this.session.leave(this.work);
    this.show(this.session.next());
    this.clock.add(reading);
  }

  async back() {
    const from = this.work;
    try {
      const earlier = await this.session.history.before(from?.task.id);
      if (this.work !== from) return;
      if (earlier) this.show(this.session.draftOf(earlier));
      else this.say(gettext("There is no earlier answer."));
    } catch (failure) {
      if (!failure.kind) throw failure;
      this.say(gettext("Earlier answers cannot be fetched just now."), "problem");
    }
  }

  forward() {
    const later = this.session.history.after(this.work.task.id);
    const work = later ? this.session.draftOf(later) : this.session.next();
    if (work?.task.id === this.work.task.id)
      this.say(gettext("Submit your changes first."), "problem");
    else this.show(work);
  }

  /** Another tab has answered this task, but may not have deleted its draft yet. */
  #nextBut(taskId) {
    this.store.delete("draft", taskId);
    return this.session.next();
  }

  showComment(open) {
    byId("comment-box").hidden = !open;
    byId("toggle-comment").ariaExpanded = open;
  }

  say(text, tone = "") {
    Object.assign(byId("message"), { textContent: text, className: tone });
  }

  /** Bring all that surrounds the task up to date. */
  report() {
    const { session, work } = this;
    showProgress(session, this.setup.annotator.share, work);
    showSaving(session, Boolean(work && this.store.get("draft", work.task.id)));
    const reason = showInterlude(session, Boolean(work));
    showTraining(work, this.setup, this.#awaitsVerdict(), session.trouble);
    for (const id of ["submit", "skip", "toggle-comment"]) byId(id).hidden = !work;
    byId("advance").parentElement.hidden = !this.screen?.canAdvance;
    byId("revising").hidden = !work?.isRevision;
    const hasEarlier = session.answered || !session.history.isEmpty;
    const canRevise = hasEarlier && reason !== "unqualified" && !isLesson(work);
    byId("back").disabled = !canRevise && !session.outbox.refused.length;
    if (!work && ENDS.includes(reason)) this.#finish();
  }

  /** Someone from a crowd platform goes on to the page that has their completion code. */
  #finish() {
    const { finish } = this.setup.urls;
    if (!finish || this.isLeaving) return;
    this.isLeaving = true;
    location.assign(finish);
  }
}
