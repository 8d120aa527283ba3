// Draws one task and collects its answers. It knows nothing of the network or of storage.
//
// A page that uses it extends templates/annotate/frame.html.

import { fill } from "./dom.js";
import { hasCommandKey, isOnControl, isTyping, keyOf } from "./keys.js";
import { drawSheet } from "./sheet.js";
import { widgets } from "./widgets/index.js";

const drawn = new WeakMap();

/**
 * Replace whatever `container` shows with `task`. Every option may be left out.
 *
 * answers     earlier answers to start from
 * lastTask    the task that was on screen before this one
 * recent      the error categories used last, newest first; it is updated in place
 * keysFrom    where to listen for keys, if not only inside the container
 * onChange    gets the answers after each change
 * onComplete  the last answer is in, on a screen that could advance by itself
 * onSubmit    Enter was pressed
 */
export function drawScreen(container, setup, task, options = {}) {
  const { recent = [], keysFrom = container, onChange, onComplete, onSubmit } = options;
  const { language } = task;
  if (language) setup = { ...setup, languages: { source: language, target: language } };
  drawn.get(container)?.abort();
  const life = new AbortController();
  drawn.set(container, life);
  const { signal } = life;
  const sheet = drawSheet(setup, task, options.lastTask, signal);
  const answers = {};
  const fields = [];
  const keys = [];
  let current;

  for (const question of setup.protocol.questions) {
    const places = question.per === "document" ? sheet.columns : sheet.outputs;
    const earlier = options.answers?.[question.name];
    const values = places.map((_, index) => structuredClone(earlier?.[index] ?? null));
    answers[question.name] = values;
    const nameAt = (place) => (sheet.alone ? question.label : `${question.label}: ${place.name}`);
    const widget = widgets[question.kind](question, {
      ...setup,
      sheet,
      places,
      values,
      nameAt,
      recent,
      signal,
      changed,
      answered,
      submit,
      makeCurrent,
      isFresh: !earlier,
      currentPlace: () => current.place,
    });
    fields.push(...widget.fields);
    keys.push(...widget.keys);
    // An output's card has no room to repeat a prompt, which therefore heads the screen.
    if (question.prompt && question.per === "segment" && !widget.fields[0].place.docked) {
      sheet.prompts.append(`${question.prompt} `);
    }
  }

  const order = new Map([...sheet.outputs, ...sheet.columns].map((place, at) => [place, at]));
  const position = (field) => order.get(field.place) ?? order.size;
  fields.sort((a, b) => position(a) - position(b));
  for (const field of fields) {
    for (const part of field.parts) part.addEventListener("focusin", () => makeCurrent(field));
  }
  const canAdvance = fields.every((field) => field.place.docked && !field.optional);
  const unanswered = () => fields.filter((field) => field.missing());
  let wasComplete = !unanswered().length;
  makeCurrent(wasComplete ? fields[0] : entrance(unanswered()[0]));
  container.replaceChildren(sheet.root);
  keysFrom.addEventListener("keydown", onKey, { signal });

  function makeCurrent(field) {
    for (const one of [current, field]) {
      for (const part of [one?.place.card, ...(one?.parts ?? [])]) {
        part?.classList.toggle("current", one === field);
      }
    }
    current = field;
  }

  function moveTo(field) {
    makeCurrent(field);
    field.focus();
    const { docked, controls, card } = field.place;
    if (!docked) card.scrollIntoView({ block: "nearest" });
    else if (getComputedStyle(controls).position !== "sticky") {
      field.parts[0].scrollIntoView({ block: "nearest" });
    }
  }

  /** On the way to a question, stop first at the same output's errors, which need no answer. */
  function entrance(field) {
    const before = fields[fields.indexOf(field) - 1];
    return before?.optional && before.place === field.place && current?.place !== field.place
      ? before
      : field;
  }

  function changed() {
    wasComplete = !unanswered().length;
    for (const field of fields) if (!field.missing()) field.parts[0].classList.remove("missing");
    if (!signal.aborted) onChange?.(answers);
  }

  /** A field has its answer from one key or click, so the annotator is ready for the next. */
  function answered(field) {
    const revising = wasComplete;
    changed();
    const later = fields.slice(fields.indexOf(field) + 1);
    const next = later.find((one) => revising || one.optional || one.missing()) ?? unanswered()[0];
    moveTo(next ? entrance(next) : field);
    if (!next && wasComplete && canAdvance && !signal.aborted) onComplete?.();
  }

  /** Enter goes on to the next output that needs an answer, and after the last one submits. */
  function submit() {
    const left = unanswered();
    const next = left.find((field) => fields.indexOf(field) > fields.indexOf(current));
    if (next && !left.some((field) => field.place === current.place)) moveTo(entrance(next));
    else onSubmit?.();
  }

  function onKey(event) {
    if (event.defaultPrevented || isTyping(event) || hasCommandKey(event)) return;
    const key = keyOf(event);
    if ((key === "Enter" || key === " ") && isOnControl(event)) return;
    // With the focus in a text, digits still reach that output's score.
    const beside = fields.filter((field) => field.place === current.place && field !== current);
    if ([current, ...beside].some((field) => field.key(key, event)) || navigate(key, event)) {
      event.preventDefault();
    }
  }

  function navigate(key, event) {
    if (event.altKey) return false;
    if (key === "Enter") {
      if (!event.repeat) submit();
      return true;
    }
    const neighbour = fields[fields.indexOf(current) + { ArrowUp: -1, ArrowDown: 1 }[key]];
    if (!neighbour || event.target.matches?.(".originals, audio, video")) return false;
    moveTo(neighbour);
    return true;
  }

  return {
    answers,
    /** Pairs of keys and what they do. */
    keys: [...new Map(keys.map((entry) => [entry.join(), entry])).values()],
    canAdvance,
    /** A slider is often nudged after the first click. */
    isGradual: fields.some((field) => field.gradual),
    focus() {
      current.focus();
      if (current.place !== fields[0].place) moveTo(current);
    },
    /** Move to the first thing that is missing and return its name, or null if nothing is. */
    pointOutMissing() {
      const left = unanswered();
      if (!left.length) return null;
      for (const field of left) field.parts[0].classList.add("missing");
      moveTo(left[0]);
      left[0].reveal?.();
      const more = left.length - 1;
      const rest = ngettext("%(more)s more is missing.", "%(more)s more are missing.", more);
      return more ? `${left[0].missing()} ${fill(rest, { more })}` : left[0].missing();
    },
    summary: () => (canAdvance ? fields.map((field) => field.summary()).join(" · ") : ""),
    remove() {
      life.abort();
      sheet.root.remove();
    },
  };
}
