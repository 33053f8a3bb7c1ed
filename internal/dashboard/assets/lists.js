import { get, query } from "./api.js";
import { sizeOf } from "./dataset.js";
import { h, status, table, when, words } from "./dom.js";

export const jobTable = (jobs) =>
  table(
    ["Analysis", "Status", "Input", "Submitted"],
    jobs.map((job) => [h("a", { href: `#/jobs/${job.id}` }, job.analysis), status(job), inputOf(job), when(job.created_at)]),
  );

function inputOf({ inputs }) {
  const shape = (inputs.x ?? inputs.new_x)?.shape;
  return shape && sizeOf(shape);
}

const older = (path, filters, cursor) => cursor && h("p", h("a", { href: `#${path}${query({ ...filters, cursor })}` }, "Older"));

const none = (what) => h("p.hint", `No ${what} here. `, h("a", { href: "#/" }, "Start with a file or a sample."));

export async function jobsPage(page) {
  const { jobs, next_cursor } = await get(`v1/jobs${query(page.query)}`);
  const filter = (value) => {
    const chosen = value === (page.query.status ?? "");
    return h(
      chosen ? "a.button.primary" : "a.button",
      { href: `#/jobs${query({ status: value })}`, "aria-current": chosen && "true" },
      words(value || "all"),
    );
  };
  return [
    h("h1", "Jobs"),
    h("p.actions", ["", "queued", "running", "succeeded", "failed", "canceled"].map(filter)),
    h("div.panel", jobs.length > 0 ? jobTable(jobs) : none("jobs")),
    older("/jobs", page.query, next_cursor),
  ];
}

export async function datasetsPage(page) {
  const { datasets, next_cursor } = await get(`v1/datasets${query(page.query)}`);
  const row = (dataset) => [
    h("a", { href: `#/datasets/${dataset.id}` }, dataset.name ?? dataset.id),
    sizeOf(dataset),
    when(dataset.created_at),
  ];
  return [
    h("h1", "Datasets"),
    h("p.actions", h("a.button", { href: "#/" }, "Add a file")),
    h("div.panel", datasets.length > 0 ? table(["Name", "Content", "Uploaded"], datasets.map(row)) : none("datasets")),
    older("/datasets", {}, next_cursor),
  ];
}
