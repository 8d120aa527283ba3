// Starts the annotator's page and connects its buttons.

import { byId, saveFile } from "./dom.js";
import { Desk } from "./page/desk.js";
import { confirmIdentity } from "./page/identity.js";
import { setting, setUpInstructions, setUpSkipping, showKeys } from "./page/panels.js";
import { setUpShortcuts } from "./page/shortcuts.js";
import { connect } from "./session/server.js";
import { Session } from "./session/session.js";
import { Store } from "./session/storage.js";

const on = (id, type, listener) => byId(id).addEventListener(type, listener);

const setup = JSON.parse(byId("setup").textContent);
await confirmIdentity(setup.annotator);
const store = new Store(setup.annotator.id);
const session = new Session(setup, store, connect(setup));
const desk = new Desk(setup, session);

setUpInstructions(store, !session.answered);
setUpSkipping((reason) => desk.skip(reason));
const singleKeys = setting(store, "single-keys");
singleKeys(true);
setUpShortcuts(() => singleKeys(true));

on("submit", "click", () => desk.submit());
on("back", "click", () => desk.back());
on("forward", "click", () => desk.forward());
on("show-keys", "click", () => showKeys(desk.screen?.keys ?? []));
// A button that kept the focus would take the Enter that is meant to submit.
on("keys", "close", () => desk.screen?.focus());
for (const id of ["toggle-instructions", "close-instructions", "advance"]) {
  on(id, "click", () => desk.screen?.focus());
}

on("toggle-comment", "click", () => {
  desk.showComment(byId("comment-box").hidden || byId("comment").value !== "");
  (byId("comment-box").hidden ? desk.screen : byId("comment")).focus();
});
on("comment", "input", () => desk.changed());
on("comment", "keydown", (event) => event.key === "Escape" && desk.screen.focus());

on("review-refused", "click", () => desk.show(session.draftOf(session.outbox.refused[0])));
on("download-refused", "click", () =>
  saveFile("unsaved-answers.json", JSON.stringify(session.outbox.refused, null, 2), "application/json"),
);
addEventListener("beforeunload", (event) => {
  // Whoever leaves now may never come back to send what waits.
  if (store.atRisk || session.outbox.waiting.length) event.preventDefault();
});
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--bar", `${target.offsetHeight}px`);
}).observe(byId("bar"));

byId("bar").hidden = false;
desk.show(session.next());
session.sync();
