import { chart, isRough, nameAxis, pathThrough, valueAxis } from "./chart.js";
import { panel } from "./cost.js";
import { caseLabel, grouped, milliseconds, percent, phaseNames, runLetter, timeOf } from "./data.js";
import { el, fill, heading, picker, showSection, svg, swatch } from "./dom.js";

/**
 * @import {Run, SweepPoint} from "./data.js"
 * @typedef {SweepPoint & {letter: string}} Sample
 * @typedef {{value: number, low: number, high: number, text: string}} Reading
 */

/** @type {(index: number) => string} */
const seriesClass = (index) => `series-${index % 8}`;

/** @type {(samples: Sample[], title: string, unit: string, read: (sample: Sample) => Reading | undefined) => HTMLElement} */
const sweepPanel = (samples, title, unit, read) => {
  const values = [...new Set(samples.map((sample) => sample.value))];
  if (values.every((value) => Number.isFinite(Number(value)))) values.sort((a, b) => Number(a) - Number(b));
  const series = [...grouped(samples, caseLabel)].map(([name, all]) => ({
    name,
    points: values.flatMap((value, index) => {
      const sample = all.find((other) => other.value === value);
      const reading = sample && read(sample);
      return reading ? { index, ...reading } : [];
    }),
  }));
  const up = valueAxis(
    series.flatMap(({ points }) =>
      points.flatMap((p) => [p.value, isRough(p.value, p.high) ? p.value : p.high]),
    ),
    unit,
  );
  const picture = chart(nameAxis(values, samples[0].key), up, ({ x, y }) =>
    series.map(({ name, points }, i) =>
      svg(
        "g",
        { class: `curve ${seriesClass(i)}` },
        points.length > 1 && svg("path", { d: pathThrough(points.map((p) => [x(p.index), y(p.value)])) }),
        points.flatMap((p) => [
          !isRough(p.value, p.high) && svg("path", { d: `M${x(p.index)} ${y(p.low)}V${y(p.high)}` }),
          svg(
            "circle",
            { cx: x(p.index), cy: y(p.value), r: 4, class: isRough(p.value, p.high) ? "rough" : undefined },
            svg("title", {}, `${name} at ${values[p.index]}: ${p.text}`),
          ),
        ]),
      ),
    ),
  );
  return panel(
    title,
    series.map(({ name }, i) => swatch(seriesClass(i), name)),
    picture,
  );
};

/** @type {(samples: Sample[], phase: string) => HTMLElement[]} */
const sweepPanels = (samples, phase) => {
  const subject = `against ${samples[0].key} in ${samples[0].scene}`;
  return [
    sweepPanel(samples, `Time ${subject}`, `${phase}, ms`, (sample) => {
      const time = timeOf(sample, phase);
      return (
        time && {
          value: time.median_ms,
          low: time.low_ms,
          high: time.high_ms,
          text: milliseconds(time.median_ms),
        }
      );
    }),
    sweepPanel(samples, `Error ${subject}`, "error, %", ({ error }) => {
      const value = 100 * error;
      return { value, low: value, high: value, text: percent(error) };
    }),
  ];
};

/** @type {(runs: Run[]) => void} */
export const showSweeps = (runs) => {
  const samples = runs.flatMap((run, i) =>
    (run.sweeps ?? []).map((point) => ({ ...point, letter: runLetter(runs, i) })),
  );
  if (samples.length === 0) return;
  const sweeps = [...grouped(samples, (sample) => JSON.stringify([sample.scene, sample.key])).values()];
  const phases = phaseNames.filter((phase) => samples.some((sample) => timeOf(sample, phase)));
  const body = el("div", { class: "panels" });
  /** @param {number} index */
  const choose = (index) =>
    fill(
      body,
      sweeps.flatMap((sweep) => sweepPanels(sweep, phases[index] ?? "time")),
    );
  choose(0);
  showSection("sweeps", heading("Sweeps", picker("Phase", phases, 0, choose)), body);
};
