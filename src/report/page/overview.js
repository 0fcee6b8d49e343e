import {
  caseLabel,
  grouped,
  isFailure,
  messagesOf,
  milliseconds,
  percent,
  phaseNames,
  pictureUrl,
  scoreMeanings,
  scoreNames,
  timeOf,
  worstLight,
} from "./data.js";
import { arrowGroup, badge, clamp, el, fill, heading, picker, showSection } from "./dom.js";

/**
 * @import {Case} from "./data.js"
 * @typedef {(item: Case) => void} Open
 * @typedef {{name: string, meaning: string, of: (item: Case) => number | undefined,
 *   text: (value: number) => string, heat: (value: number, least: number) => number}} Measure
 *   `heat` runs from 0 to 1, and `least` is the scene's best value.
 */

/** @type {(cases: Case[], open: Open) => void} */
export const showFailures = (cases, open) => {
  const cards = cases.filter(isFailure).map((item) => {
    const diff = pictureUrl(item.per_light?.[worstLight(item)]?.diff);
    return el(
      "li",
      { class: "card failure" },
      diff && el("img", { src: diff, alt: "", loading: "lazy", click: () => open(item) }),
      el(
        "div",
        {},
        el("button", { class: "link", click: () => open(item) }, `${item.scene} / ${caseLabel(item)}`),
        badge(item.status),
        el("pre", {}, messagesOf(item).join("\n")),
      ),
    );
  });
  const [first, rest] = [cards.slice(0, 6), cards.slice(6)];
  if (first.length === 0) return;
  showSection(
    "failures",
    heading("Failures"),
    el("ul", {}, first),
    rest.length > 0 && el("details", {}, el("summary", {}, `${rest.length} more`), el("ul", {}, rest)),
  );
};

/** @type {(cases: Case[]) => Measure[]} */
const measuresOf = (cases) => {
  /** @type {Measure[]} */
  const scores = scoreNames.map((name) => ({
    name,
    meaning: `${scoreMeanings[name]}. Deeper colour from 0.1% to 10%.`,
    of: (item) => item[name],
    text: percent,
    heat: (value) => Math.log10(value / 0.001) / 2,
  }));
  /** @type {Measure[]} */
  const times = phaseNames.map((name) => ({
    name,
    meaning: "median time. Deeper colour from the scene's fastest to 8 times that.",
    of: (item) => timeOf(item, name)?.median_ms,
    text: milliseconds,
    heat: (value, least) => Math.log2(value / least) / 3,
  }));
  return [...scores, ...times].filter((m, i) => i === 0 || cases.some((item) => m.of(item) !== undefined));
};

/** @type {(item: Case, measure: Measure, least: number, label: string, open: Open) => HTMLElement} */
const matrixButton = (item, measure, least, label, open) => {
  const value = measure.of(item);
  const text =
    value === undefined
      ? isFailure(item) || item.status === "unsupported"
        ? item.status
        : "–"
      : measure.text(value);
  const description = `${item.scene} / ${caseLabel(item)}: ${text}, ${item.status}`;
  return el(
    "button",
    {
      "data-status": item.status,
      style: `--heat: ${value ? clamp(measure.heat(value, least), 0, 1) : 0}`,
      "aria-label": description,
      title: description,
      click: () => open(item),
    },
    label && el("small", {}, label),
    text,
  );
};

/** @type {(cases: Case[], measure: Measure, open: Open) => HTMLElement} */
const matrix = (cases, measure, open) => {
  const scenes = grouped(cases, (item) => item.scene);
  const techniques = [...grouped(cases, (item) => item.technique)];
  // A spec that few scenes have would be an almost empty column, so it goes under its scene's row.
  const columns = techniques
    .filter(
      ([, all]) => techniques.length <= 10 || new Set(all.map((item) => item.scene)).size * 2 > scenes.size,
    )
    .map(([name]) => name)
    .slice(0, 12);
  const bodies = [...scenes].map(([scene, all]) => {
    const least = Math.min(
      ...all.filter((item) => item.technique !== "none").map((item) => measure.of(item) || Infinity),
    );
    const others = all.filter((item) => !columns.includes(item.technique));
    const cells = columns.map((name) =>
      el(
        "td",
        {},
        all
          .filter((item) => item.technique === name)
          .map((item) => matrixButton(item, measure, least, item.letter, open)),
      ),
    );
    const chips = others.map((item) => matrixButton(item, measure, least, caseLabel(item), open));
    return el(
      "tbody",
      {},
      el(
        "tr",
        {},
        el("th", { scope: "row", rowspan: chips.length > 0 ? 2 : 1, title: all[0].description }, scene),
        cells,
      ),
      chips.length > 0 &&
        el("tr", {}, el("td", { colspan: Math.max(columns.length, 1), class: "chips" }, chips)),
    );
  });
  const titles = ["Scene", ...columns].map((name) => el("th", { scope: "col" }, name));
  return arrowGroup(el("table", { class: "matrix" }, el("thead", {}, el("tr", {}, titles)), bodies));
};

/** @type {(cases: Case[], open: Open) => void} */
export const showOverview = (cases, open) => {
  const measures = measuresOf(cases);
  const body = el("div", { class: "card scrolls" });
  const meaning = el("p", { class: "hint" });
  /** @param {number} index */
  const choose = (index) => {
    fill(meaning, `${measures[index].name}: ${measures[index].meaning} Pick a case to inspect it.`);
    fill(body, matrix(cases, measures[index], open));
  };
  choose(0);
  const names = measures.map((measure) => measure.name);
  showSection("overview", heading("Overview", picker("Show", names, 0, choose)), body, meaning);
};
