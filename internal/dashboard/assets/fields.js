// Makes form fields from the spec's schemas. Each is {element, read}; read gives undefined if it is empty.

import { about, fill, h, prose, words } from "./dom.js";

let count = 0;

export function field(name, schema, pointer, value, required = false) {
  const label = words(name) + (required ? " (required)" : "");
  const forms = schema.oneOf ?? schema.anyOf ?? [schema];
  if (schema.discriminator) return choiceOfForms(label, schema, pointer, value);
  const object = forms.find((form) => form.properties);
  if (object && !Array.isArray(value)) return group(label, schema.description, object.properties, pointer, value);

  const options = schema.enum ?? (schema.type === "boolean" && [true, false]);
  const unset = schema.default === undefined ? (required ? "" : "automatic") : typed(schema.default);
  const control = options
    ? h(
        "select",
        h("option", { value: "" }, schema.default === undefined ? unset : `${unset} (default)`),
        options.map((option) => h("option", String(option))),
      )
    : h("input", { placeholder: unset, autocomplete: "off", spellcheck: "false" });
  if (value !== undefined && typed(value) !== unset) control.value = typed(value);
  return { element: labelled(label, control, schema.description, pointer), read: () => parse(control.value.trim(), forms) };
}

export function labelled(label, control, description, pointer, ...extra) {
  const id = `field-${++count}`;
  Object.assign(control, { id, name: pointer.split("/").slice(2).join(".") });
  control.setAttribute("aria-describedby", `${id}-error ${id}-hint`);
  return h(
    "div.field",
    h("label", { for: id }, label),
    control,
    h("p.error", { id: `${id}-error`, "data-pointer": pointer }),
    h("p.hint", { id: `${id}-hint` }, prose(description), extra),
  );
}

/** Writes a value as it would be typed: a flat list without its brackets. */
function typed(value) {
  if (typeof value === "string") return value;
  const flat = Array.isArray(value) && value.length > 1 && !value.some((item) => typeof item === "object");
  return flat ? value.join(", ") : JSON.stringify(value);
}

/** Reads typed text as JSON, as a list without its brackets, or as a word. The server judges the rest. */
function parse(text, forms) {
  if (text === "") return undefined;
  const only = (type) => forms.every((form) => form.type === type);
  if (only("string")) return text;
  for (const candidate of [text, `[${text}]`]) {
    try {
      const value = JSON.parse(candidate.replace(/(^|[^\d])\.(?=\d)/g, "$10."));
      return only("array") && !Array.isArray(value) ? [value] : value;
    } catch {}
  }
  return text;
}

/** Returns an object of the fields that are not empty, or undefined if all are. */
export function readAll(fields) {
  const given = fields.map(([name, { read }]) => [name, read()]).filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

function group(label, description, properties, pointer, value) {
  const fields = Object.entries(properties).map(([name, schema]) => [name, field(name, schema, `${pointer}/${name}`, value?.[name])]);
  const element = h(
    "details.field",
    { open: value !== undefined },
    h("summary", h("strong", label)),
    h(
      "fieldset",
      h("p.error", { "data-pointer": pointer }),
      h("p.hint", prose(description)),
      h(
        "div.fields",
        fields.map(([, f]) => f.element),
      ),
    ),
  );
  return { element, read: () => readAll(fields) };
}

/** A choice whose tag decides which other fields there are. */
function choiceOfForms(label, schema, pointer, value) {
  const tag = schema.discriminator.propertyName;
  const tags = schema.oneOf.flatMap((form) => form.properties[tag].enum);
  const select = h(
    "select",
    { onchange: () => choose() },
    tags.map((name) => h("option", name)),
  );
  const rest = h("div");
  let fields;
  function choose(known) {
    const { [tag]: _, ...properties } = schema.oneOf.find((form) => form.properties[tag].enum.includes(select.value)).properties;
    const offered = Object.entries(properties).filter(([, part]) => part.type !== "object" || part.properties);
    fields = offered.map(([name, part]) => [name, field(name, part, `${pointer}/${name}`, known?.[name])]);
    fill(
      rest,
      fields.map(([, f]) => f.element),
    );
  }
  select.value = value?.[tag] ?? tags[0];
  choose(value);
  return {
    element: [labelled(label, select, schema.description, pointer), rest],
    read: () => ({ [tag]: select.value, ...readAll(fields) }),
  };
}

/** Puts each error beside the field that it points at or into, or else at the form's own place, "#". */
export function showErrors(form, cause) {
  const places = [...form.querySelectorAll("[data-pointer]")].sort((a, b) => b.dataset.pointer.length - a.dataset.pointer.length);
  for (const place of places) fill(place);
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  for (const { pointer, detail } of cause.errors?.length ? cause.errors : [{ pointer: "#", detail: cause.message }]) {
    const place = places.find(({ dataset }) => `${pointer}/`.startsWith(`${dataset.pointer}/`));
    place.append(h("div", pointer !== place.dataset.pointer && about(pointer), detail));
    if (place.id) place.previousElementSibling.ariaInvalid = "true";
    for (let folded = place.closest("details"); folded; folded = folded.parentElement.closest("details")) folded.open = true;
  }
  form.querySelector("[aria-invalid]")?.focus();
  form.querySelector(".error:not(:empty)").scrollIntoView({ block: "center" });
}
