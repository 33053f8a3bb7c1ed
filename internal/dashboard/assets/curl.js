import { key } from "./api.js";
import { button, fill, h } from "./dom.js";

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The command that submits a job. The key itself never appears. */
function command(request) {
  return [
    `curl ${quoted(new URL("v1/jobs", location).href)}`,
    key.get() && '-H "Authorization: Bearer $LOEVE_KEY"',
    "-H 'Content-Type: application/json' -H 'Prefer: wait=60'",
    `-d ${quoted(JSON.stringify(request))}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

/** Shows the command for the request that currentRequest returns. Call refresh when that changes. */
export function curlPanel(currentRequest) {
  const text = h("pre");
  const refresh = () => fill(text, command(currentRequest()));
  const copy = async (element) => {
    getSelection().selectAllChildren(text); // without HTTPS there is no clipboard, and the keyboard must do it
    await navigator.clipboard?.writeText(text.textContent);
    fill(element, navigator.clipboard ? "Copied" : "Press Ctrl-C");
  };
  refresh();
  return { element: h("details", h("summary", "The same with curl"), text, button("", "Copy", copy)), refresh };
}
