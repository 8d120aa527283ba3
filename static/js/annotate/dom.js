// Builds elements. Children that are strings become text nodes, so markup in them stays text.

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const byId = (id) => document.getElementById(id);

export const button = (attributes, ...children) =>
  el("button", { type: "button", ...attributes }, ...children);

export const keyHint = (key) => el("kbd", { "aria-hidden": "true" }, key);

/** Put named values into a translated string. */
export const fill = (text, values) => interpolate(text, values, true);

export const saveFile = (name, text, type) =>
  el("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
