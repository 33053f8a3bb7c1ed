// Uploads a file, and lets its reading be settled or corrected.

import { catalogue, upload } from "./api.js";
import { fill, go, h } from "./dom.js";
import { field, showErrors } from "./fields.js";

/** The files uploaded from this tab, with their options, by the id of their dataset. */
export const uploaded = new Map();

export function fileButton(selector, label, take) {
  const onchange = () => {
    if (input.files.length > 0) take(input.files[0]);
    input.value = "";
  };
  const input = h("input", { type: "file", hidden: true, onchange });
  return [h(`button${selector}`, { type: "button", onclick: () => input.click() }, label), input];
}

const open = (dataset) => go(`/datasets/${dataset.id}`);

/** Uploads a file and passes on its dataset. If the server asks how to read it, the form appears in place. */
export async function readFile(file, options, place, done = open) {
  fill(place, h("p.hint", { role: "status" }, `Reading ${file.name}…`));
  try {
    const dataset = await upload(file, options);
    uploaded.set(dataset.id, { file, options });
    fill(place);
    await done(dataset);
  } catch (cause) {
    const form = await optionsForm(options, {}, (next) => readFile(file, next, place, done), cause.errors);
    fill(place, h("section.panel", h("h2", `How should ${file.name} be read?`), form));
    showErrors(form, cause);
  }
}

/** A form of the reading options, first those that were given, settled or asked about. */
export async function optionsForm(given, settled, submit, errors = []) {
  const fields = (await catalogue()).reading_options.map(({ name, description, schema }) => {
    const shown = { type: "string", description, enum: schema["x-values"], default: settled[name] };
    const pointer = `#/query/${name}`;
    const asked = errors.some((error) => error.pointer === pointer || error.detail.includes(`${name}=`));
    const first = asked || name in given || name in settled || name === "layout" || name === "labels";
    return { name, first, ...field(name, shown, pointer, given[name]) };
  });
  const group = (first) =>
    h(
      "div.fields",
      fields.filter((f) => f.first === first).map((f) => f.element),
    );
  const onsubmit = (event) => {
    event.preventDefault();
    event.stopPropagation();
    submit(Object.fromEntries(fields.map(({ name, read }) => [name, read()]).filter(([, value]) => value)));
  };
  return h(
    "form",
    { onsubmit },
    h("p.error", { role: "alert", "data-pointer": "#" }),
    group(true),
    h("details", h("summary", "More options"), group(false)),
    h("p.actions", h("button.primary", "Read the file")),
  );
}
