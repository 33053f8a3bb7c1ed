import { analysisNamed, follow, get, hasEnded, post, remove } from "./api.js";
import { curlPanel } from "./curl.js";
import { sizeOf } from "./dataset.js";
import { about, button, fill, go, h, prose, status, warnings, when } from "./dom.js";
import { resultView } from "./result.js";

export async function jobPage({ id, query, signal }) {
  const job = await get(`v1/jobs/${id}`);
  const analysis = await analysisNamed(job.analysis);
  const facts = h("p.hint", { role: "status" }, factsOf(job));
  const body = h("div");
  const showEnded = async (ended) => {
    fill(facts, factsOf(ended));
    fill(body, await endedView(ended, analysis, query.series, signal));
  };
  if (hasEnded(job)) {
    await showEnded(job);
  } else {
    const bar = h("progress", { "aria-label": "Progress" });
    fill(
      body,
      h(
        "div.panel.narrow",
        bar,
        h(
          "p.actions",
          button("", "Cancel", () => post(`v1/jobs/${id}/cancel`)),
        ),
      ),
    );
    const showProgress = (latest) => {
      fill(facts, factsOf(latest));
      if (latest.progress > 0) bar.value = latest.progress;
    };
    follow(id, signal, showProgress)
      .then(showEnded)
      .catch((cause) => fill(body, h("p.notice.failed", cause.message)));
  }
  return [h("h1", job.analysis), h("p.lead", prose(analysis.summary)), facts, body];
}

function factsOf(job) {
  const milliseconds = job.started_at && job.finished_at && new Date(job.finished_at) - new Date(job.started_at);
  const took =
    milliseconds !== null && ` in ${milliseconds < 1000 ? `${Math.max(milliseconds, 1)} ms` : `${(milliseconds / 1000).toFixed(1)} s`}`;
  const inputs = Object.entries(job.inputs).map(([role, { dataset, job: parent, shape }]) => {
    const text = shape ? sizeOf(shape) : "an earlier job's result";
    return [` · ${role}: `, dataset || parent ? h("a", { href: dataset ? `#/datasets/${dataset}` : `#/jobs/${parent}` }, text) : text];
  });
  return [status(job), job.status === "succeeded" && took, inputs, ` · ${when(job.created_at)}`];
}

async function endedView(job, analysis, series, signal) {
  const erase = async () => {
    if (!confirm("Delete this job and its result?")) return;
    await remove(`v1/jobs/${job.id}`);
    go("/jobs");
  };
  const again = h(
    job.error ? "a.button.primary" : "a.button",
    { href: `#/analyses/${job.analysis}?from=${job.id}` },
    job.error ? "Correct and run again" : "Change and run again",
  );
  const errors = job.error && (job.error.errors.length > 0 ? job.error.errors : [job.error]);
  return [
    errors?.map(({ pointer, detail }) => h("p.notice.failed", about(pointer), detail)),
    warnings(job.warnings),
    job.status === "succeeded" && (await resultView(job, analysis, series, signal)),
    h("p.actions", again, button("", "Delete", erase), h("span.hint", job.id)),
    curlPanel(() => requestOf(job)).element,
  ];
}

function requestOf({ analysis, inputs, params, include, model }) {
  const sources = Object.entries(inputs).map(([role, { dataset, job, field }]) => [
    role,
    dataset || job ? { dataset, job, field } : "the dataset that was sent inline",
  ]);
  return { analysis, model, inputs: Object.fromEntries(sources), params: model ? undefined : params, include };
}
