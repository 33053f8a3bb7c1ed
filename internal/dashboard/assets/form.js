// The form of one analysis. Its address may name a source for each role, a job to start from, or a model.

import { analysisNamed, get, Problem, post } from "./api.js";
import { curlPanel } from "./curl.js";
import { sizeOf } from "./dataset.js";
import { go, h, prose } from "./dom.js";
import { field, labelled, readAll, showErrors } from "./fields.js";
import { fileButton, readFile } from "./reading.js";

const shownInputs = 3;
const shownParams = 4;

export async function formPage({ id, query }) {
  const [analysis, { datasets }, earlier] = await Promise.all([
    analysisNamed(id),
    get("v1/datasets?limit=200"),
    query.from && get(`v1/jobs/${query.from}`),
  ]);
  const model = query.model ?? earlier?.model;
  const reading = h("div");
  const inputs = analysis.inputs
    .filter((input) => !model || input.with_model)
    .map((input, i) => {
      const source = query[input.role] ?? sourceName(earlier?.inputs[input.role]);
      return [
        input.role,
        { ...inputField(input, datasets, source, reading), first: input.required || Boolean(source) || (model && i < shownInputs) },
      ];
    });
  const params = analysis.params
    .filter(({ schema }) => !model || schema["x-with-model"])
    .map(({ name, schema, required }, i) => [
      name,
      { ...field(name, schema, `#/params/${name}`, earlier?.params[name], required), first: required || i < shownParams },
    ]);
  const include = includeField(analysis.bulky, earlier?.include);

  const request = () => ({ analysis: id, model, inputs: readAll(inputs), params: readAll(params), include: include.read() });
  const curl = curlPanel(request);
  const run = h("button.primary", "Run");
  const onsubmit = async (event) => {
    event.preventDefault();
    run.disabled = true;
    await post("v1/jobs", JSON.stringify(request())).then(
      (job) => go(`/jobs/${job.id}`),
      (cause) => showErrors(form, cause),
    );
    run.disabled = false;
  };
  const elements = (fields, first) => fields.filter(([, f]) => Boolean(f.first) === first).map(([, f]) => f.element);
  const folded = (title, content) => content.length > 0 && h("details", h("summary", title), content);
  const form = h(
    "form.panel",
    { onsubmit, oninput: curl.refresh },
    elements(inputs, true),
    elements(params, true),
    folded("More inputs", elements(inputs, false)),
    folded("More parameters", [...elements(params, false), ...include.elements]),
    h("p.error", { role: "alert", "data-pointer": "#" }),
    h("p.actions", run),
    curl.element,
  );
  if (earlier?.error) setTimeout(() => showErrors(form, new Problem(earlier.error))); // once the form is on the page
  return h(
    "div.narrow",
    h("h1", id),
    h("p.lead", prose(analysis.summary)),
    h("p.hint", model ? ["Applies ", h("a", { href: `#/jobs/${model}` }, "an earlier fit"), " to new data."] : prose(analysis.description)),
    reading,
    form,
  );
}

/** A source as the address and the form write it: ds_…, job_… or job_…:field. */
function sourceName(source) {
  return source?.dataset ?? (source?.job && [source.job, source.field].filter(Boolean).join(":"));
}

function inputField({ role, description, kinds, required }, datasets, source, reading) {
  const option = (dataset) => h("option", { value: dataset.id }, `${dataset.name ?? dataset.id} (${sizeOf(dataset)})`);
  const fitting = datasets.filter(({ kind }) => kinds.includes(kind));
  const select = h(
    "select",
    h("option", { value: "" }, required ? "Choose…" : "None"),
    source &&
      !fitting.some(({ id }) => id === source) &&
      h(
        "option",
        { value: source },
        source.replace(/^job_\w+:?(.*)/, (_, name) => `${name || "The result"} of an earlier job`),
      ),
    fitting.map(option),
  );
  select.value = source ?? "";
  const add = (file) =>
    readFile(file, {}, reading, (dataset) => {
      select.append(option(dataset));
      select.value = dataset.id;
      select.dispatchEvent(new Event("input", { bubbles: true }));
    });
  const read = () => {
    const [id, field] = select.value.split(":");
    return id ? (id.startsWith("job_") ? { job: id, field } : { dataset: id }) : undefined;
  };
  return {
    element: labelled(`Input ${role}`, select, description, `#/inputs/${role}`, " ", fileButton(".plain", "Upload a file", add)),
    read,
  };
}

function includeField(bulky, included) {
  if (bulky.length === 0) return { elements: [], read: () => undefined };
  const description = `Whether to compute \`${bulky.join("`, `")}\` even past a million numbers.`;
  const { element, read } = field("include_bulky_fields", { type: "boolean", default: false, description }, "#/include", included && true);
  return { elements: [element], read: () => (read() ? bulky : undefined) };
}
