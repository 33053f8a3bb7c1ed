// Calls the public API. Paths are relative, so the dashboard also works under a proxy's prefix.

export const key = {
  get: () => sessionStorage.getItem("loeve-key") ?? "",
  set: (value) => sessionStorage.setItem("loeve-key", value),
};

/** A refusal, with the problem document's list of places. */
export class Problem extends Error {
  constructor({ status, detail, errors = [] }) {
    super(errors.length === 1 && errors[0].pointer === "#" ? errors[0].detail : detail);
    Object.assign(this, { status, errors });
  }
}

export async function request(path, { headers = {}, ...options } = {}) {
  if (key.get()) headers.Authorization = `Bearer ${key.get()}`;
  const reply = await fetch(path, { headers, ...options }).catch((cause) => {
    throw cause.name === "AbortError" ? cause : new Error("The server cannot be reached.");
  });
  if (reply.ok) return reply;
  throw new Problem(await reply.json().catch(() => ({ status: reply.status, detail: `The server answered ${reply.status}.` })));
}

export const get = async (path) => (await request(path)).json();

export const post = async (path, body, type = "application/json", headers = {}) =>
  (await request(path, { method: "POST", body, headers: { "Content-Type": type, ...headers } })).json();

export const remove = (path) => request(path, { method: "DELETE" });

/** Returns a query string of the values that are not empty. */
export const query = (values) => `?${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

let known;

export async function catalogue() {
  known ??= await get("v1/analyses");
  return known;
}

export async function analysisNamed(name) {
  const found = (await catalogue()).analyses.find((analysis) => analysis.name === name);
  if (!found) throw new Error(`There is no analysis called ${name}.`);
  return found;
}

export function upload(file, options = {}) {
  const type = /\.json(\.gz)?$/i.test(file.name) ? "application/json" : "application/octet-stream";
  const headers = /\.gz$/i.test(file.name) ? { "Content-Encoding": "gzip" } : {};
  return post(`v1/datasets${query({ name: file.name.slice(-60), ...options })}`, file, type, headers);
}

/** Yields the lines of a reply as they arrive. Leaving the loop ends the download. */
export async function* lines(path, signal) {
  const reader = (await request(path, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let rest = "", part = await reader.read(); !part.done; part = await reader.read()) {
      const whole = (rest + part.value).split("\n");
      rest = whole.pop();
      yield* whole;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

export const hasEnded = (job) => job.status !== "queued" && job.status !== "running";

/** Follows a job's server-sent events to its end. EventSource cannot send a key, so this reads them itself. */
export async function follow(id, signal, show) {
  for (;;) {
    try {
      for await (const line of lines(`v1/jobs/${id}/events`, signal)) {
        const job = line.startsWith("data: ") && JSON.parse(line.slice(6));
        if (job && hasEnded(job)) return job;
        if (job) show(job);
      }
    } catch (cause) {
      if (signal.aborted || (cause.status < 500 && cause.status !== 429)) throw cause;
    }
    await new Promise((wake) => setTimeout(wake, 1000)); // the server is restarting, and the job will resume
  }
}

export async function blobURL(path) {
  return URL.createObjectURL(await (await request(path)).blob());
}

export async function download(path, name) {
  const href = await blobURL(path);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
