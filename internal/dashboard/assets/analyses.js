import { catalogue, query } from "./api.js";
import { h, prose } from "./dom.js";

/** Cards of the analyses, by group. Given a kind, only those that take it, with the source filled in. */
export async function analysisCards(kind, source) {
  const fitting = (await catalogue()).analyses.filter(({ inputs }) => !kind || inputs[0]?.kinds.includes(kind));
  const card = ({ name, summary, inputs }) =>
    h(
      "a.card",
      { href: `#/analyses/${name}${source ? query({ [inputs[0].role]: source }) : ""}` },
      h("strong", name),
      h("span.hint", prose(summary)),
    );
  return [...Map.groupBy(fitting, ({ group }) => group)].map(([group, members]) => [h("h3", group), h("div.cards", members.map(card))]);
}

export async function analysesPage() {
  return [h("h1", "Analyses"), await analysisCards()];
}
