// Starts the protocol editor and connects its buttons.

import { byId, saveFile } from "../annotate/dom.js";
import { protocolForm } from "./form.js";
import { livePreview } from "./preview.js";
import { post } from "./server.js";

const stock = JSON.parse(byId("stock").textContent);
const definition = () => JSON.stringify(form.value());
const preview = livePreview(byId("frame"), byId("faults"), definition);
let form;
let start;

const isUnsaved = () => !byId("unsaved").hidden;
const markUnsaved = (unsaved) => (byId("unsaved").hidden = !unsaved);
const mayReplace = () => !isUnsaved() || confirm("Replace your unsaved edits?");

function open(protocol, name) {
  byId("start").value = start = name;
  form = protocolForm(protocol, stock);
  byId("form").replaceChildren(...form.sections);
  markUnsaved(!name);
  preview.follow();
}

function on(id, type, act) {
  byId(id).addEventListener(type, async ({ target }) => {
    try {
      await act(target);
    } catch (fault) {
      preview.refuse(fault.message);
    }
  });
}

on("form", "input", () => {
  markUnsaved(true);
  preview.follow();
});

on("start", "change", (menu) => {
  if (mayReplace()) open(stock.starts[menu.value], menu.value);
  else menu.value = start;
});

on("load", "click", () => byId("file").click());
on("file", "change", async (input) => {
  const body = new FormData();
  body.append("file", input.files[0]);
  input.value = ""; // so that the same file, once mended, can be chosen again
  const protocol = await post("from-toml/", body);
  if (mayReplace()) open(protocol, "");
});

on("download", "click", async () => {
  const { filename, text } = await post("to-toml/", definition());
  saveFile(filename, text, "application/toml");
});

on("save", "click", async () => {
  const sent = definition();
  const { next } = await post("save/", sent);
  if (sent !== definition()) throw new Error("You edited while it was saving. Save again.");
  markUnsaved(false);
  location.assign(next);
});

addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
open(stock.starts[byId("start").value], byId("start").value);
