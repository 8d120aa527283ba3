import { el } from "../annotate/dom.js";
import { parsed } from "./page.js";

const callout = (text) => el("p", { class: "callout error lines", role: "alert" }, text);

/** Submit without leaving the page, because a browser forgets chosen files when it does. */
export function keepFiles(form) {
  const button = form.querySelector("button.primary");
  const refusal = form.querySelector("#refusal");

  form.addEventListener("change", ({ target }) => {
    if (!target.files) return;
    target.classList.toggle("filled", target.files.length > 0);
    form.querySelector("#mapping")?.replaceChildren();
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const label = button.textContent;
    Object.assign(button, { disabled: true, textContent: "Working…" });
    refusal.replaceChildren();
    const request = { method: "POST", body: new FormData(form), headers: { "Stay-On-Page": "1" } };
    const response = await fetch(location.href, request).catch(() => null);
    const next = response?.headers.get("Next-Page") ?? (response?.redirected && response.url);
    if (next) return location.assign(next);
    const page = response && (await parsed(response));
    const mapping = page?.querySelector("#mapping:has(*)");
    if (mapping) form.querySelector("#mapping").replaceWith(mapping);
    else refusal.replaceChildren(...faults(response, page).map(callout));
    Object.assign(button, { disabled: false, textContent: label });
  });
}

function faults(response, page) {
  if (!response) {
    return ["The upload did not arrive. If you have changed a file since choosing it, choose it again."];
  }
  page.querySelectorAll("br").forEach((lineBreak) => lineBreak.replaceWith("\n"));
  const found = [...page.querySelectorAll("#refusal > *, .errorlist, .notice-page .card > p")];
  const labelled = (fault) => fault.closest(".field")?.querySelector("label").textContent.concat(": ");
  const texts = found.map((fault) => (labelled(fault) ?? "") + fault.textContent.trim());
  return texts.length ? texts : [`The server refused this (${response.status}).`];
}
