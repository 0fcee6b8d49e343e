import { chart, isRough, pathThrough, plotArea, valueAxis } from "./chart.js";
import { caseLabel, frontier, grouped, isFailure, milliseconds, percent, timeOf } from "./data.js";
import { el, heading, showSection, svg, swatch, table, tableRow } from "./dom.js";

/**
 * @import {Case, Time} from "./data.js"
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

const shadowPhases = ["shadow_pass", "sampling"];

/** @type {(a: Box, b: Box) => boolean} */
const overlaps = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * A point's name at the nearest free place, with a line to it where that is far. Adds its box to `taken`.
 * @type {(text: string, x: number, y: number, taken: Box[]) => SVGElement[]}
 */
const pointLabel = (text, x, y, taken) => {
  const shown = text.length > 34 ? `${text.slice(0, 33)}…` : text;
  const width = shown.length * 6.6;
  const box = [0, -15, 15, -30, 30, -45, 45, -60, 60, -75, 75]
    .flatMap((rise) =>
      [x + 9, x - 9 - width].map((left) => ({ x: left, y: y + rise - 7, width, height: 14 })),
    )
    .filter(
      (b) =>
        b.x > plotArea.left && b.x + width < plotArea.right + 14 && b.y > 0 && b.y + 14 < plotArea.bottom,
    )
    .find((b) => !taken.some((other) => overlaps(b, other)));
  if (!box) return [];
  taken.push(box);
  const end = box.x > x ? box.x : box.x + width;
  return [
    svg("path", {
      class: "leader",
      d: pathThrough([
        [x, y],
        [end, box.y + 7],
      ]),
    }),
    svg("text", { class: "name", x: end, y: box.y + 11, "text-anchor": box.x > x ? "start" : "end" }, shown),
  ];
};

/** @type {(timed: Case[], current: Case, open: (item: Case) => void) => SVGElement | false} */
const tradeOffChart = (timed, current, open) => {
  const points = timed.flatMap((item) => {
    const [pass, sampling] = shadowPhases.map((phase) => timeOf(item, phase));
    // `none` is a floor for the timings, not a way to draw shadows.
    if (!pass || !sampling || item.error === undefined || item.technique === "none") return [];
    const [low, high] = [pass.low_ms + sampling.low_ms, pass.high_ms + sampling.high_ms];
    return { item, time: pass.median_ms + sampling.median_ms, low, high, error: 100 * item.error };
  });
  if (points.length === 0) return false;
  const sound = points.filter(({ item }) => !isFailure(item));
  const fronts = [...grouped(sound, ({ item }) => item.letter).values()].map(frontier);
  const best = new Set(fronts.flat());
  const across = valueAxis(
    points.flatMap((p) => [p.time, isRough(p.time, p.high) ? p.time : p.high]),
    "shadow pass + sampling, ms",
  );
  return chart(
    across,
    valueAxis(
      points.map((p) => p.error),
      "error, %",
    ),
    ({ x, y }) => {
      const taken = points.map((p) => ({ x: x(p.time) - 6, y: y(p.error) - 6, width: 12, height: 12 }));
      const lines = fronts.map((front) =>
        svg("path", { class: "front", d: pathThrough(front.map((p) => [x(p.time), y(p.error)])) }),
      );
      const labels = [...new Set([...best, ...points])].flatMap((p) =>
        pointLabel(caseLabel(p.item), x(p.time), y(p.error), taken),
      );
      const dots = points.map((p) => {
        const text = `${caseLabel(p.item)}: ${milliseconds(p.time)}, ${percent(p.error / 100)}`;
        return svg(
          "g",
          {
            class: `point ${best.has(p) ? "best" : ""} ${isRough(p.time, p.high) ? "rough" : ""}`,
            "data-status": p.item.status,
            "aria-current": p.item === current ? "true" : undefined,
            role: "button",
            tabindex: 0,
            click: () => open(p.item),
            keydown: (event) => event.key === "Enter" && open(p.item),
          },
          svg("title", {}, best.has(p) ? `${text}, a best trade-off` : text),
          !isRough(p.time, p.high) && svg("path", { d: `M${x(p.low)} ${y(p.error)}H${x(p.high)}` }),
          svg("circle", { cx: x(p.time), cy: y(p.error), r: best.has(p) ? 6 : 4.5 }),
        );
      });
      return [...lines, ...labels, ...dots];
    },
  );
};

/** @type {(time: Time, most: number) => HTMLElement} */
const timeBar = (time, most) =>
  el(
    "div",
    { class: "time", title: `${time.phase}: ${milliseconds(time.low_ms)} to ${milliseconds(time.high_ms)}` },
    el(
      "span",
      { class: "bar" },
      el("i", {
        class: time.phase === "sampling" ? "sampling" : "pass",
        style: `width: ${(100 * time.median_ms) / most}%`,
      }),
      el("b", {
        class: time.high_ms > most ? "cut" : undefined,
        style: `left: ${(100 * time.low_ms) / most}%; right: ${Math.max(100 - (100 * time.high_ms) / most, 0)}%`,
      }),
    ),
    el("small", {}, milliseconds(time.median_ms)),
  );

/** @type {(timed: Case[]) => HTMLElement} */
const timeBars = (timed) => {
  const times = timed.map((item) => shadowPhases.flatMap((phase) => timeOf(item, phase) ?? []));
  const most = Math.max(...times.flat().map((time) => Math.min(time.high_ms, 1.25 * time.median_ms)), 1e-9);
  return el(
    "div",
    { class: "times" },
    timed.flatMap((item, i) => [
      el("span", {}, caseLabel(item)),
      el(
        "div",
        {},
        times[i].map((time) => timeBar(time, most)),
      ),
    ]),
  );
};

/** @type {(timed: Case[]) => HTMLElement | false} */
const comparisonTable = (timed) => {
  const all = timed.map((item) =>
    (item.run.comparisons ?? []).filter((c) => c.scene === item.scene && c.technique === item.technique),
  );
  const phases = [...new Set(all.flat().map((c) => c.phase))];
  const rows = timed.flatMap((item, i) => {
    if (all[i].length === 0) return [];
    const cells = phases.map((phase) => {
      const c = all[i].find((other) => other.phase === phase);
      const interval = c && `${c.low.toFixed(2)}–${c.high.toFixed(2)}`;
      return (
        c &&
        el(
          "span",
          { "data-verdict": c.verdict },
          el("b", {}, `${c.ratio.toFixed(2)}× `),
          el("small", {}, `${interval} ${c.verdict}`),
        )
      );
    });
    return tableRow(caseLabel(item), [all[i][0].baseline, all[i][0].differs?.join(", "), ...cells]);
  });
  const titles = ["Technique", "Against", "Differs in", ...phases];
  return rows.length > 0 && el("div", { class: "card scrolls" }, table(titles, rows, { id: "comparisons" }));
};

/** @type {(title: string, keys: HTMLElement[], ...content: import("./dom.js").Child[]) => HTMLElement} */
export const panel = (title, keys, ...content) =>
  el("div", { class: "card panel" }, el("h3", {}, title), el("div", { class: "legend" }, keys), content);

/**
 * The timings of the current case's scene.
 * @type {(cases: Case[], current: Case, open: (item: Case) => void) => void}
 */
export const showCost = (cases, current, open) => {
  const timed = cases.filter((item) => item.scene === current.scene && item.times);
  if (timed.length === 0) return showSection("cost");
  const tradeOffs = tradeOffChart(timed, current, open);
  const rough =
    tradeOffs && tradeOffs.querySelector(".rough")
      ? [el("span", {}, "○ too few rounds for an interval")]
      : [];
  showSection(
    "cost",
    heading(`Cost in ${current.scene}`),
    el(
      "div",
      { class: "panels" },
      tradeOffs &&
        panel(
          "Error against time",
          [swatch("best", "best trade-offs: nothing is both faster and closer"), ...rough],
          tradeOffs,
        ),
      panel(
        "Median times, with 99% intervals",
        [swatch("pass", "shadow pass"), swatch("sampling", "sampling")],
        timeBars(timed),
      ),
    ),
    comparisonTable(timed),
  );
};
