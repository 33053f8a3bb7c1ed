import { analysisCards } from "./analyses.js";
import { download, get, lines, remove } from "./api.js";
import { button, go, h, table, warnings, when } from "./dom.js";
import { fileButton, optionsForm, readFile, uploaded } from "./reading.js";

export function sizeOf({ kind, rows, columns, count, axes }) {
  const n = (number) => number.toLocaleString("en");
  const of = (noun) => `${n(rows)} ${noun}${rows === 1 ? "" : "s"}`;
  return {
    curves: `${of("curve")} of ${n(columns)} points`,
    surfaces: `${of("surface")} of ${axes?.join(" × ")} points`,
    sparse_curves: `${of("sparse curve")} with ${n(count)} points in all`,
    series: `${n(rows)} series of ${n(columns)} values`,
  }[kind];
}

export async function datasetPage({ id, signal }) {
  const path = `v1/datasets/${id}`;
  const dataset = await get(path);
  const { domain, period, missing } = dataset;
  const facts = [
    sizeOf(dataset),
    domain && `from ${domain[0]} to ${domain[1]}`,
    period && `period ${period}`,
    missing > 0 && `${missing} missing`,
  ];
  const erase = async () => {
    if (!confirm("Delete this dataset? Results computed from it stay.")) return;
    await remove(path);
    go("/datasets");
  };
  return [
    h("h1", dataset.name ?? "Dataset"),
    h("p.lead", facts.filter(Boolean).join(", ")),
    warnings(dataset.warnings),
    h(
      "section.panel",
      h("h2", "How it was read"),
      h(
        "p.hint",
        Object.entries(dataset.read_as)
          .map(([name, value]) => `${name.replace("_", " ")}: ${String(value) || "none"}`)
          .join(" · "),
      ),
      await preview(path, signal).catch((cause) => h("p.error", cause.message)),
      dataset.read_as.format !== "json" && h("details", h("summary", "Not right? Read it differently"), await correction(dataset)),
    ),
    h("section", h("h2", "Choose an analysis"), await analysisCards(dataset.kind, id)),
    h(
      "section.actions",
      ["csv", "json", "npy"].map((format) =>
        button("", `Download ${format.toUpperCase()}`, () => download(`${path}/data?format=${format}`, `${id}.${format}`)),
      ),
      button("", "Delete", erase),
      h("span.hint", `${id}, uploaded ${when(dataset.created_at)}`),
    ),
  ];
}

/** The top left corner of the dataset as a table. */
async function preview(path, signal) {
  const [shownRows, shownColumns] = [6, 12];
  const rows = [];
  for await (const line of lines(`${path}/data?format=csv`, signal)) {
    const cells = [...`,${line.slice(0, 20_000)}`.matchAll(/,(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(
      ([, quoted, plain]) => plain ?? quoted.replaceAll('""', '"'),
    );
    const shown = cells
      .slice(0, shownColumns)
      .map((cell) => (/^-?\d+\.\d{7,}$/.test(cell) ? String(Number(Number(cell).toPrecision(8))) : cell));
    if (rows.push(cells.length > shownColumns ? [...shown, "…"] : shown) === shownRows) break;
  }
  return table(rows[0], rows.slice(1));
}

async function correction(dataset) {
  const place = h("div");
  const known = uploaded.get(dataset.id);
  if (!known) {
    return [
      h("p.hint", "The server keeps the data, not the file."),
      fileButton("", "Choose the file again", (file) => readFile(file, {}, place)),
      place,
    ];
  }
  const form = await optionsForm(known.options, dataset.read_as, (options) => readFile(known.file, options, place));
  place.append(form);
  return [h("p.hint", "This makes a new dataset, and leaves this one as it is."), place];
}
