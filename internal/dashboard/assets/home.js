import { get, request } from "./api.js";
import { button, h } from "./dom.js";
import { jobTable } from "./lists.js";
import { fileButton, readFile } from "./reading.js";

const samples = [
  ["growth.csv", "Growth curves", "Heights of 93 children at 31 ages (Berkeley Growth Study).", { labels: "sex" }],
  ["weather.csv", "Canadian weather", "A year of daily temperatures at 35 stations (Ramsay and Silverman).", { labels: "region" }],
  ["demand.csv", "Electricity demand", "Half-hourly readings, cut into 84 daily curves (Taylor).", { cut: "day" }],
  ["passengers.csv", "Airline passengers", "A monthly series with trend and season (Box and Jenkins).", {}],
  ["visits.csv", "Irregular visits", "The same children, each seen at only a few ages.", { labels: "sex" }],
];

export async function homePage() {
  const { jobs } = await get("v1/jobs?limit=5");
  const trouble = h("div");
  const sampleCard = ([name, title, about, options]) =>
    button(".card", [h("strong", title), h("span.hint", about)], async () =>
      readFile(new File([await (await request(`samples/${name}`)).blob()], name), options, trouble),
    );
  return [
    h("h1", "Analyse curves and time series"),
    h("p.lead", "Bring a spreadsheet as it is. Loeve shows how it read the file, then offers the analyses that fit."),
    dropZone((file) => readFile(file, {}, trouble)),
    trouble,
    h("section", h("h2", "Or try a sample"), h("div.cards", samples.map(sampleCard))),
    jobs.length > 0 && h("section.panel", h("h2", "Recent jobs"), jobTable(jobs)),
  ];
}

function dropZone(take) {
  const hover = (over) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", over);
  };
  const ondrop = (event) => {
    hover(false)(event);
    if (event.dataTransfer.files.length > 0) take(event.dataTransfer.files[0]);
  };
  const zone = h(
    "section.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop },
    h("h2", "Drop a file here"),
    h("p", fileButton(".primary", "Choose a file", take)),
    h("p.hint", "CSV, TSV, Excel, Parquet, npy or JSON"),
  );
  return zone;
}
