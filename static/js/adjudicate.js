// The adjudicator's own answer is given in the screen that the annotators used.

import { byId } from "./annotate/dom.js";
import { drawScreen } from "./annotate/screen.js";

const { task, judgements, final, ...setup } = JSON.parse(byId("setup").textContent);
const say = (text) => (byId("message").textContent = text);
let screen = draw(final?.answers);
screen.focus();

function draw(answers) {
  return drawScreen(byId("screen"), setup, task, { answers, onChange: () => say(""), onSubmit: save });
}

function save() {
  const missing = screen.pointOutMissing();
  if (missing) return say(missing);
  Object.assign(byId("final").elements.answers, { value: JSON.stringify(screen.answers), disabled: false });
  byId("final").submit();
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => {
    screen = draw(judgements[button.dataset.copy].answers);
    screen.focus();
  });
}
byId("save").addEventListener("click", save);
byId("note").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) save();
});
// Coming back to this page must not send an earlier answer along with a taken one.
addEventListener("pageshow", () => (byId("final").elements.answers.disabled = true));
