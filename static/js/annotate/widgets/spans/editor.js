// Adds, changes and removes errors. At most one is open in the picker at a time.

import { fromCodePoints, toCodePoints } from "../../text/units.js";
import { flatten, remember } from "./categories.js";
import { isFinished } from "./marks.js";
import { openPicker } from "./picker.js";

/**
 * A target is one output with what can be marked for it: `{ place, surfaces, spans(), store(),
 * show(), anchor(), focus() }`. A surface is `{ side, element, text, targets }`.
 */
export function spanEditor(question, { sheet, recent, changed, signal }) {
  let open; // { target, span, picker }
  let moving; // the error whose words the next selection replaces

  const isUntouched = (span) => !span.severity && !span.category;

  const wholeOutputPaths = flatten(question.typology?.categories ?? [])
    .filter((category) => category.whole_output)
    .map((category) => category.path);

  /** Some categories always cover the whole output, at the top severity. The server insists too. */
  function widen(target, span) {
    if (!wholeOutputPaths.includes(span.category)) return;
    // An empty output has nothing to cover, so there the mark goes on the source.
    const surface = target.surfaces.output ?? target.surfaces.source;
    if (surface) Object.assign(span, placed(surface, { start: 0, end: surface.text.length }));
    span.severity = question.severities.at(-1).name;
  }

  function store(target, spans) {
    for (const span of spans) widen(target, span);
    target.store(spans);
    target.show(open?.target === target ? open.span : undefined);
    changed();
  }

  const takeOut = (target, span) => store(target, target.spans().filter((one) => one !== span));

  /** A selection that was given nothing is not kept. */
  function close({ refocus = false } = {}) {
    if (!open) return;
    const { target, span, picker } = open;
    open = undefined;
    picker.close();
    if (isUntouched(span)) takeOut(target, span);
    else store(target, target.spans());
    if (refocus) {
      getSelection().removeAllRanges();
      target.focus(span.side);
    }
  }

  function stopMoving() {
    moving?.target.show();
    moving = undefined;
  }

  function cancel() {
    close();
    stopMoving();
  }

  function edit(target, span, { touching = false, isNew = false } = {}) {
    if (open?.span === span) open.picker.close();
    else close();
    stopMoving();
    const surface = target.surfaces[span.side];
    const reselect = () => {
      close({ refocus: true });
      moving = { target, span };
      target.show(span, gettext("select its new words"));
    };
    const assign = (place) => {
      const other = surface.targets.find((one) => one.place === place);
      open.target = other;
      takeOut(target, span);
      store(other, [...other.spans(), span]);
      edit(other, span, { touching, isNew });
    };
    target.show(span);
    const picker = openPicker(question, {
      span,
      recent,
      touching,
      parent: sheet.root,
      anchor: () => target.anchor(span),
      owner: target.place,
      owners: surface?.targets.map((one) => one.place) ?? [],
      on: {
        pick,
        assign,
        reselect: surface && !isNew && reselect,
        remove: () => remove(target, span),
        close: () => close({ refocus: true }),
      },
    });
    open = { target, span, picker, isNew };
  }

  function pick({ category, severity }) {
    const { target, span, picker } = open;
    if (severity) span.severity = severity;
    if (category) {
      span.category = category.path;
      remember(recent, category.path);
    }
    store(target, target.spans());
    if (isFinished(question, span)) close({ refocus: true });
    else picker.refresh();
  }

  function add(target, where, options) {
    close();
    const span = { ...where, category: "", severity: "" };
    store(target, [...target.spans(), span]);
    edit(target, span, { ...options, isNew: true });
  }

  function remove(target, span) {
    cancel();
    takeOut(target, span);
    target.focus(span.side);
  }

  function select(target, surface, stretch, options) {
    if (!options?.touching) getSelection().removeAllRanges();
    if (!surface.targets.includes(moving?.target))
      return add(target, placed(surface, stretch), options);
    const { target: owner, span } = moving;
    moving = undefined;
    Object.assign(span, placed(surface, stretch));
    store(owner, owner.spans());
    edit(owner, span, options);
  }

  /** A click on a word opens the error that is there, or marks the word, or extends to it. */
  function point(target, surface, word, options) {
    if (options.extend && open && open.target.surfaces[open.span.side] === surface) {
      const { start, end } = fromCodePoints(surface.text, open.span);
      const both = { start: Math.min(start, word.start), end: Math.max(end, word.end) };
      Object.assign(open.span, placed(surface, both));
      store(open.target, open.target.spans());
      return open.picker.refresh();
    }
    close();
    const { start, end } = placed(surface, word);
    const [innermost] = surface.targets
      .flatMap((owner) => owner.spans().map((span) => ({ owner, span })))
      .filter(({ span }) => span.side === surface.side && span.start < end && start < span.end)
      .sort((a, b) => a.span.text.length - b.span.text.length);
    if (innermost && !moving) edit(innermost.owner, innermost.span, options);
    else select(target, surface, word, options);
  }

  signal.addEventListener("abort", () => open?.picker.close());
  return {
    add,
    edit,
    remove,
    select,
    point,
    cancel,
    pick,
    type: (event) => open.picker.type(event),
  };
}

const placed = ({ side, text }, stretch) => ({ side, ...toCodePoints(text, stretch) });
