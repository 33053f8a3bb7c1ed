// Shows the page that the address names, so that every view is a link that can be shared.

import { analysesPage } from "./analyses.js";
import { key } from "./api.js";
import { datasetPage } from "./dataset.js";
import { button, fill, h } from "./dom.js";
import { formPage } from "./form.js";
import { homePage } from "./home.js";
import { jobPage } from "./job.js";
import { datasetsPage, jobsPage } from "./lists.js";

// A page gets the word after its name, the query, and a signal that fires when it is left.
const pages = {
  "": homePage,
  analyses: (page) => (page.id ? formPage(page) : analysesPage()),
  datasets: (page) => (page.id ? datasetPage(page) : datasetsPage(page)),
  jobs: (page) => (page.id ? jobPage(page) : jobsPage(page)),
};

const main = document.querySelector("main");
const dialog = document.querySelector("#key-dialog");
let leave = new AbortController();

async function show() {
  leave.abort();
  leave = new AbortController();
  const { signal } = leave;
  const [, name = "", id, search] = location.hash.match(/^#\/(\w*)(?:\/(\w+))?(?:\?(.*))?$/) ?? [];
  const page = Object.hasOwn(pages, name) ? pages[name] : homePage;
  const content = await page({ id, query: Object.fromEntries(new URLSearchParams(search)), signal }).catch(failure);
  if (signal.aborted) return;
  fill(main, content).focus({ preventScroll: true });
  scrollTo(0, 0);
  document.title = `${main.querySelector("h1").textContent} · Loeve`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
}

function failure(cause) {
  if (cause.status !== 401) return [h("h1", "This page cannot be shown"), h("p.notice.failed", cause.message)];
  return [
    h("h1", key.get() ? "The server does not know this key" : "This server needs a key"),
    h(
      "p.actions",
      button(".primary", "Enter a key", () => dialog.showModal()),
    ),
  ];
}

document.querySelector("#ask-key").addEventListener("click", () => dialog.showModal());
dialog.addEventListener("reset", () => dialog.close());
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  key.set(dialog.querySelector("input").value.trim());
  event.target.reset();
  show();
});
addEventListener("hashchange", show);
show();
