// Builds elements. Text only ever becomes text nodes, so no name or message can be markup.

/** Returns an element such as h("p.hint", {title}, ...children). Children may be nested lists or empty. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Shows a description from the spec, in which backticks mark code. */
export const prose = (text = "") => text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

export const words = (name) => name.replace(/[_.]/g, " ").replace(/^./, (first) => first.toUpperCase());

export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const status = (job) => h(`span.status.${job.status}`, words(job.status));

export const warnings = (list) => list.map(({ detail, pointer }) => h("p.notice", about(pointer), detail));

/** Names the parameter or input that a pointer leads to, as the start of a sentence. */
export function about(pointer = "") {
  const name = pointer.match(/^#\/(?:params|inputs|query)\/(.+)/)?.[1];
  return name && [h("code", name), ": "];
}

export const table = (header, rows) =>
  h(
    "div.scroll",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          header.map((name) => h("th", name)),
        ),
      ),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            row.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );

/** A button that is disabled while its action runs, and shows beside itself what went wrong. */
export function button(selector, label, action, attributes = {}) {
  const error = h("span.error", { role: "alert" });
  const onclick = async () => {
    element.disabled = true;
    error.remove();
    try {
      await action(element);
    } catch (cause) {
      element.after(fill(error, cause.message));
    }
    element.disabled = false;
  };
  const element = h(`button${selector}`, { type: "button", onclick, ...attributes }, label);
  return element;
}

export const go = (path) => {
  location.hash = path;
};
