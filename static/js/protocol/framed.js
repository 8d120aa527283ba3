// Runs inside the preview's frame: draws what the editor sends, and sends nothing anywhere.

import { byId } from "../annotate/dom.js";
import { drawScreen } from "../annotate/screen.js";

let screen;
let showsInstructions = true;

addEventListener("message", ({ origin, source, data }) => {
  if (origin !== location.origin || source !== parent) return;
  byId("title").textContent = data.setup.protocol.title;
  // Rendered, and so escaped, by the same template as on the annotator's page.
  const panel = new DOMParser().parseFromString(data.instructions, "text/html").getElementById("instructions");
  panel.querySelector("#close-instructions")?.remove();
  const { scrollTop } = byId("instructions");
  byId("instructions").replaceWith(panel);
  showInstructions(showsInstructions);
  panel.scrollTop = scrollTop;
  const options = { keysFrom: document, onChange: () => say(""), onSubmit: submit };
  screen = drawScreen(byId("screen"), data.setup, data.task, options);
  say("");
});

byId("toggle-instructions").addEventListener("click", () => showInstructions(!showsInstructions));
byId("submit").addEventListener("click", () => screen && submit());

function showInstructions(shown) {
  showsInstructions = shown;
  byId("instructions").hidden = !shown;
  byId("toggle-instructions").ariaExpanded = shown;
}

function submit() {
  const missing = screen.pointOutMissing();
  say(missing ?? "That is a complete answer. The preview stores nothing.", Boolean(missing));
}

function say(text, isProblem = false) {
  byId("message").textContent = text;
  byId("message").classList.toggle("problem", isProblem);
}
