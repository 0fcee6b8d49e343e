/**
 * Children that are strings become text nodes, and nothing here parses markup: names from users' files stay text.
 * @typedef {Node | string | undefined | false} Child
 * @typedef {Record<string, string | number | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {(Child | Child[])[]} children
 */
function dressed(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, String(value));
  }
  fill(node, ...children);
  return node;
}

/** @type {(node: Element, ...children: (Child | Child[])[]) => void} */
export const fill = (node, ...children) =>
  node.replaceChildren(...children.flat().filter((child) => child !== undefined && child !== false));

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return dressed(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Fills a section and shows it, with its link in the header; with no content, hides both.
 * @type {(id: string, ...content: (Child | Child[])[]) => void}
 */
export const showSection = (id, ...content) => {
  fill(byId(id), ...content);
  byId(id).hidden = byId(`to-${id}`).hidden = content.length === 0;
};

/** @type {(title: Child, ...rest: Child[]) => HTMLElement} */
export const heading = (title, ...rest) => el("div", { class: "heading" }, el("h2", {}, title), rest);

/** @type {(status: string) => HTMLElement} */
export const badge = (status) => el("span", { class: "badge", "data-status": status }, status);

/** @type {(kind: string, text: string) => HTMLElement} */
export const swatch = (kind, text) => el("span", { class: "swatch" }, el("i", { class: kind }), text);

/**
 * A labelled drop-down list.
 * @param {string} label
 * @param {string[]} choices
 * @param {number} chosen
 * @param {(index: number) => void} choose
 */
export function picker(label, choices, chosen, choose) {
  const list = el(
    "select",
    { "aria-label": label },
    choices.map((choice) => el("option", {}, choice)),
  );
  list.selectedIndex = chosen;
  list.addEventListener("change", () => choose(list.selectedIndex));
  return el("label", {}, label, list);
}

/** @type {(titles: string[], rows: HTMLElement[], attributes?: Attributes) => HTMLElement} */
export const table = (titles, rows, attributes = {}) =>
  el(
    "table",
    attributes,
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        titles.map((title) => el("th", { scope: "col" }, title)),
      ),
    ),
    el("tbody", {}, rows),
  );

/** @type {(title: Child, cells: Child[], attributes?: Attributes) => HTMLElement} */
export const tableRow = (title, cells, attributes = {}) =>
  el(
    "tr",
    attributes,
    el("th", { scope: "row" }, title),
    cells.map((cell) => el("td", {}, cell)),
  );

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {Record<string, [number, number] | undefined>} */
export const arrowSteps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Makes the buttons inside `group` one tab stop, with the arrow keys moving to the nearest in that direction.
 * @template {HTMLElement} T
 * @param {T} group
 */
export function arrowGroup(group) {
  const buttons = [...group.querySelectorAll("button")];
  /** @param {EventTarget | null} stop */
  const setStop = (stop) => buttons.forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
  setStop(group.querySelector("button[aria-current]") ?? buttons[0]);
  group.addEventListener(
    "focusin",
    (event) => event.target instanceof HTMLButtonElement && setStop(event.target),
  );
  group.addEventListener("keydown", (event) => {
    const step = arrowSteps[event.key];
    if (!step || event.altKey || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    const from = event.target.getBoundingClientRect();
    const distances = buttons.map((button) => {
      const to = button.getBoundingClientRect();
      const [x, y] = [(to.left + to.right - from.left - from.right) / 2, to.top - from.top];
      const [along, aside] = step[0] ? [x * step[0], y] : [y * step[1], x / 50];
      return along > 4 ? along + 20 * Math.abs(aside) : Infinity;
    });
    const least = Math.min(...distances);
    if (least < Infinity) buttons[distances.indexOf(least)].focus();
  });
  return group;
}
