// What a job that has succeeded shows: plots, key figures, tables, and where to go next.

import { analysisCards } from "./analyses.js";
import { blobURL, download, get, query } from "./api.js";
import { button, fill, go, h, words } from "./dom.js";

export async function resultView(job, analysis, series, signal) {
  const path = `v1/jobs/${job.id}`;
  const summary = await get(`${path}/summary${query({ series })}`);
  return [
    summary.series?.length > 1 && seriesChoice(job, summary.series, series),
    h(
      "div.result",
      h(
        "div",
        job.plots.map((name) => plot(path, name, series, signal)),
      ),
      h("div", h("section.panel", h("h2", "Key figures"), h("dl", summary.figures.map(figure))), downloads(path, job)),
    ),
    nextStep(job, analysis),
  ];
}

function seriesChoice(job, ids, chosen) {
  const onchange = ({ target }) => go(`/jobs/${job.id}${query({ series: target.value })}`);
  const options = ids.map((id) => h("option", { value: id, selected: id === chosen }, id));
  return h("p.narrow", h("label", { for: "series" }, `Series (${ids.length})`), h("select", { id: "series", onchange }, options));
}

function plot(path, name, series, signal) {
  const width = Math.max(300, Math.min(760, document.querySelector("main").clientWidth - 70));
  const url = (format) => `${path}/plots/${name}.${format}${query({ series, width })}`;
  const place = h("div", h("p.hint", "Drawing…"));
  blobURL(url("svg")).then(
    (src) => {
      signal.addEventListener("abort", () => URL.revokeObjectURL(src));
      fill(place, h("img", { src, alt: `Plot: ${words(name)}` }));
    },
    (cause) => fill(place, h("p.hint", `${words(name)}: ${cause.message}`)),
  );
  const save = (format) =>
    button(".plain", format.toUpperCase(), () => download(url(format), `${name}.${format}`), {
      "aria-label": `Download ${name} as ${format}`,
    });
  return h("figure.panel", place, h("figcaption", save("svg"), save("png")));
}

function figure({ name, description, values, count }) {
  const text = [...values.map(shown), count > values.length && `… ${count} in all`].filter(Boolean).join(",  ");
  return [h("dt", { title: description.replaceAll("`", "") }, words(name)), h("dd", text || "none")];
}

function shown(value) {
  if (typeof value !== "number") return String(value ?? "–");
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e12) return String(value);
  return size < 1e-3 || size >= 1e7 ? value.toExponential(2) : String(Number(value.toPrecision(size >= 1000 ? 6 : 4)));
}

function downloads(path, { analysis, tables }) {
  const save = (fields, format) =>
    button(
      ".plain",
      format.toUpperCase(),
      () => download(`${path}/result${query({ fields, format })}`, `${analysis}-${fields ?? "result"}.${format}`),
      {
        "aria-label": `Download ${fields ?? "the result"} as ${format}`,
      },
    );
  const rows = tables.map((name) => h("li", h("span", words(name)), save(name, "csv"), save(name, "npy")));
  return h("section.panel", h("h2", "Download"), h("ul.downloads", h("li", h("span", "The whole result"), save(undefined, "json")), rows));
}

function nextStep(job, { name, chainable, reusable }) {
  const fields = job.tables.filter((table) => chainable[table]);
  const cards = h("div");
  const onchange = async ({ target: { value } }) => fill(cards, value && (await analysisCards(chainable[value], `${job.id}:${value}`)));
  const apply =
    reusable && h("p.actions", h("a.button", { href: `#/analyses/${name}?model=${job.model ?? job.id}` }, "Apply this fit to new data"));
  const choice = fields.length > 0 && [
    h("label", { for: "next" }, "Feed a part of this result into another analysis"),
    h(
      "select.narrow",
      { id: "next", onchange },
      h("option", { value: "" }, "Choose…"),
      fields.map((field) => h("option", { value: field }, `${words(field)} (${chainable[field]})`)),
    ),
  ];
  return (apply || choice) && h("section.panel", h("h2", "Next"), choice, cards, apply);
}
