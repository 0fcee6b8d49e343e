import { svg } from "./dom.js";

/**
 * @typedef {{at: (value: number) => number, ticks: {value: number, text: string}[], title: string}} Axis
 *   `at` maps a value to [0, 1].
 * @typedef {{x: (value: number) => number, y: (value: number) => number}} Place
 */

export const plotArea = { left: 54, top: 14, right: 584, bottom: 316 };

/** @type {(value: number) => {value: number, text: string}} */
const tick = (value) => ({ value, text: String(Number(value.toPrecision(6))) });

/**
 * From zero, unless the values span so much that only a logarithmic axis tells the small ones apart.
 * @type {(values: number[], title: string) => Axis}
 */
export const valueAxis = (values, title) => {
  const most = Math.max(...values, 0) || 1;
  const least = Math.min(...values);
  if (least > 0 && most / least > 12) {
    const [low, high] = [Math.log10(least / 1.4), Math.log10(most * 1.4)];
    const decades = Array.from({ length: Math.ceil(high) - Math.floor(low) }, (_, i) => Math.floor(low) + i);
    const ticks = decades
      .flatMap((decade) => (decades.length > 4 ? [1] : [1, 2, 5]).map((digit) => digit * 10 ** decade))
      .filter((value) => value >= 10 ** low && value <= 10 ** high);
    return {
      at: (value) => (Math.log10(Math.max(value, 10 ** low)) - low) / (high - low),
      ticks: ticks.map(tick),
      title: `${title}, log scale`,
    };
  }
  const unit = 10 ** Math.floor(Math.log10(most / 6));
  const step = unit * ([1, 2, 5].find((digit) => most / (digit * unit) <= 6) ?? 10);
  const count = Math.ceil((most * 1.05) / step);
  return {
    at: (value) => value / (count * step),
    ticks: Array.from({ length: count + 1 }, (_, i) => tick(i * step)),
    title,
  };
};

/**
 * Evenly spaced names; a value is an index.
 * @type {(names: string[], title: string) => Axis}
 */
export const nameAxis = (names, title) => ({
  at: (index) => (index + 0.5) / names.length,
  ticks: names.map((text, value) => ({ value, text })),
  title,
});

/**
 * Too few rounds give an interval so wide that, drawn to scale, it would hide all else.
 * @type {(median: number, high: number) => boolean}
 */
export const isRough = (median, high) => high > 2 * median;

/** @type {(points: number[][]) => string} */
export const pathThrough = (points) => `M${points.map((point) => point.join(" ")).join("L")}`;

/**
 * A chart with its grid and titles, and the marks that `draw` returns.
 * @type {(across: Axis, up: Axis, draw: (place: Place) => SVGElement[]) => SVGElement}
 */
export const chart = (across, up, draw) => {
  const { left, top, right, bottom } = plotArea;
  /** @type {Place} */
  const place = {
    x: (value) => left + across.at(value) * (right - left),
    y: (value) => bottom - up.at(value) * (bottom - top),
  };
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: "0 0 600 360",
      role: "group",
      "aria-label": `${up.title} against ${across.title}`,
    },
    across.ticks.flatMap(({ value, text }) => [
      svg("path", { class: "grid", d: `M${place.x(value)} ${top}V${bottom}` }),
      svg("text", { x: place.x(value), y: bottom + 17, "text-anchor": "middle" }, text),
    ]),
    up.ticks.flatMap(({ value, text }) => [
      svg("path", { class: "grid", d: `M${left} ${place.y(value)}H${right}` }),
      svg("text", { x: left - 7, y: place.y(value) + 4, "text-anchor": "end" }, text),
    ]),
    svg("text", { x: (left + right) / 2, y: bottom + 38, "text-anchor": "middle" }, across.title),
    svg(
      "text",
      { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" },
      up.title,
    ),
    draw(place),
  );
};
