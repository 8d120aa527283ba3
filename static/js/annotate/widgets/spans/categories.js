// The list from which an error's category is picked, narrowed as the annotator types.

import { el } from "../../dom.js";
import { keyOf } from "../../keys.js";

const MOST_RECENT = 4;

export const flatten = (categories, above = []) =>
  categories.flatMap((category) => {
    const steps = [...above, category.name];
    return [{ ...category, steps, path: steps.join("/") }, ...flatten(category.categories, steps)];
  });

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Those with a word that starts with each word typed. The best match comes first. */
function matching(all, query, recent) {
  const typed = fold(query)
    .split(/[\s/]+/)
    .filter(Boolean);
  const starts = (text, part) =>
    fold(text)
      .split(/[\s/-]+/)
      .some((word) => word.startsWith(part));
  const closeness = ({ name, path }) => {
    if (fold(name) === typed.join(" ")) return 5;
    if (!typed.every((part) => fold(path).includes(part))) return 0;
    if (!typed.every((part) => starts(path, part))) return 1;
    if (!starts(name, typed.at(-1))) return 2;
    return recent.includes(path) ? 4 : 3 + fold(name).startsWith(typed[0]) / 2;
  };
  return all.filter(closeness).sort((a, b) => closeness(b) - closeness(a));
}

export function categoryList(typology, { recent, chosen, onChoose }) {
  const all = flatten(typology.categories);
  // What each letter typed would have been on a US keyboard, for finding English names.
  const latin = new Map();
  let options = [];
  let active;

  const search = el("input", {
    type: "text",
    role: "combobox",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: gettext("Type to find a category"),
    "aria-label": gettext("Category"),
    "aria-expanded": "true",
    "aria-controls": "categories",
    oninput: show,
  });
  const list = el("div", {
    id: "categories",
    class: "categories",
    role: "listbox",
    tabindex: 0,
    "aria-label": gettext("Categories"),
  });
  const definition = el("p", { class: "definition" });

  function option(category, label, kind) {
    const element = el(
      "div",
      {
        id: `category-${options.length}`,
        class: kind,
        role: "option",
        "aria-label": category.steps.join(" › "),
        "aria-selected": String(category.path === chosen()),
        onclick: () => onChoose(category),
        onpointerenter: () => (definition.textContent = category.definition),
      },
      label,
    );
    options.push({ category, element });
    return element;
  }

  const group = (name, head, members) =>
    el("div", { role: "group", "aria-label": name }, head, el("div", { role: "none" }, members));

  function tree() {
    const latest = recent.flatMap((path) => all.filter((one) => one.path === path));
    const title = el("span", { class: "head", "aria-hidden": "true" }, gettext("Recent"));
    const groups = [];
    if (latest.length && all.length > 2 * MOST_RECENT) {
      groups.push(
        group(
          gettext("Recent"),
          title,
          latest.map((one) => option(one, one.name)),
        ),
      );
    }
    const loose = [];
    for (const top of all.filter((one) => one.steps.length === 1)) {
      const below = all.filter((one) => one !== top && one.steps[0] === top.name);
      if (!below.length) loose.push(top);
      else {
        const head = option(top, top.name, "head");
        const members = below.map((one) => option(one, one.steps.slice(1).join(" › ")));
        groups.push(group(top.name, head, members));
      }
    }
    const rest = loose.map((one) => option(one, one.name, "head"));
    return [...groups, el("div", { role: "none", class: "loose" }, rest)];
  }

  function show() {
    const query = search.value.trim();
    const inLatin = [...query].map((letter) => latin.get(letter) ?? letter).join("");
    const found =
      query &&
      [query, inLatin].map((one) => matching(all, one, recent)).find((some) => some.length);
    options = [];
    list.replaceChildren(
      ...(found ? found.map((one) => option(one, one.steps.join(" › "))) : tree()),
    );
    list.classList.toggle("found", Boolean(found));
    activate(found ? options[0] : undefined);
    if (query && !found) definition.textContent = gettext("No category matches.");
  }

  function activate(one) {
    active?.element.classList.remove("active");
    active = one;
    active?.element.classList.add("active");
    active?.element.scrollIntoView({ block: "nearest" });
    search.setAttribute("aria-activedescendant", active?.element.id ?? "");
    const described = active?.category ?? all.find(({ path }) => path === chosen());
    definition.textContent = described?.definition ?? "";
  }
  show();

  return {
    search,
    elements: [list, definition],
    /** The category that typing or the arrow keys have reached. */
    reached: () => active?.category,
    reset() {
      search.value = "";
      show();
    },
    /** Take a letter, even one that was typed while the focus was elsewhere. */
    type(event) {
      if (/^[a-z]$/.test(keyOf(event))) latin.set(event.key, keyOf(event));
      if (event.target === search || [...event.key].length > 1) return;
      event.preventDefault();
      search.focus({ preventScroll: true });
      search.value += event.key;
      show();
    },
    step(by) {
      const from = active ? options.indexOf(active) : Math.min(-by, 0);
      activate(options.at((from + by) % options.length));
    },
  };
}

export function remember(recent, path) {
  recent.splice(0, Infinity, ...[...new Set([path, ...recent])].slice(0, MOST_RECENT));
}
