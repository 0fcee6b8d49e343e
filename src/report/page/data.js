/**
 * The shapes of results.json. In the page, a picture's name is the id of the element that holds it.
 * @typedef {"error" | "edge" | "leak" | "acne" | "seam" | "wrong"} ScoreName
 * @typedef {Record<ScoreName, number>} Scores
 * @typedef {Scores & {worst?: {x: number, y: number}, golden?: string, mask?: string, diff?: string}} Light
 * @typedef {{phase: string, median_ms: number, low_ms: number, high_ms: number,
 *   counters?: Record<string, number>}} Time
 * @typedef {Partial<Scores> & {scene: string, technique: string, status: string, description?: string,
 *   triangles?: number, lights?: number, messages?: string[], budget?: Scores, per_light?: Light[],
 *   times?: Time[], shaders?: {source?: string, hash?: string}, shaded?: string, shadow_map?: string}} Result
 * @typedef {{scene: string, phase: string, baseline: string, technique: string, ratio: number, low: number,
 *   high: number, verdict: string, differs?: string[]}} Comparison
 * @typedef {{scene: string, technique: string, key: string, value: string, error: number,
 *   times?: Time[]}} SweepPoint
 * @typedef {{renderer: string, version: string, api: string, platform: string, software?: boolean}} Context
 * @typedef {{command?: string, context?: Context, results: Result[], comparisons?: Comparison[],
 *   sweeps?: SweepPoint[]}} Run
 * @typedef {Result & {run: Run, letter: string}} Case `letter` tells runs apart, and is empty with only one.
 */

/** @type {Record<ScoreName, string>} */
export const scoreMeanings = {
  error: "edge + leak + acne, as a share of the judged pixels",
  edge: "error near a true shadow edge: aliasing, blur",
  leak: "light where there should be shadow: peter-panning, lost casters",
  acne: "shadow where there should be light: self-shadowing",
  seam: "leak and acne within 1° of a cube-face border",
  wrong: "pixels that are off by more than a half",
};
export const scoreNames = /** @type {ScoreName[]} */ (Object.keys(scoreMeanings));
export const phaseNames = ["shadow_pass", "sampling", "frame", "shadow_cost"];

/** @type {(runs: Run[], index: number) => string} */
export const runLetter = (runs, index) =>
  runs.length === 1 ? "" : index < 26 ? String.fromCharCode(65 + index) : String(index + 1);

/** @type {(runs: Run[]) => Case[]} */
export const casesOf = (runs) =>
  runs.flatMap((run, i) => run.results.map((result) => ({ ...result, run, letter: runLetter(runs, i) })));

/** @type {(item: Result) => boolean} */
export const isFailure = (item) => item.status === "fail" || item.status === "crashed";

/** @type {(item: {technique: string, letter: string}) => string} */
export const caseLabel = (item) => (item.letter ? `${item.technique} (${item.letter})` : item.technique);

/** @type {(item: Case) => string[]} */
export const messagesOf = (item) => {
  const prefix = `${item.scene} / ${item.technique}: `;
  return (item.messages ?? []).map((text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text));
};

/** @type {(id: string | undefined) => string | undefined} */
export const pictureUrl = (id) => document.getElementById(`picture-${id}`)?.textContent ?? undefined;

/**
 * The index of the light with the most error among those that have pictures, or -1.
 * @type {(item: Result) => number}
 */
export const worstLight = (item) => {
  const errors = (item.per_light ?? []).map((light) => (light.mask ? light.error : -1));
  return errors.indexOf(Math.max(0, ...errors));
};

/** @type {(item: {times?: Time[]}, phase: string) => Time | undefined} */
export const timeOf = (item, phase) => item.times?.find((time) => time.phase === phase);

/**
 * The cases that no other beats on both time and error, fastest first.
 * @template {{time: number, error: number}} T
 * @param {T[]} points
 * @returns {T[]}
 */
export function frontier(points) {
  return points
    .filter(
      (p) =>
        !points.some((q) => q.time <= p.time && q.error <= p.error && (q.time < p.time || q.error < p.error)),
    )
    .toSorted((a, b) => a.time - b.time);
}

/**
 * Groups in order of first appearance.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @returns {Map<string, T[]>}
 */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** @type {(fraction: number) => string} */
export const percent = (fraction) => `${(fraction * 100).toFixed(3)}%`;

/** @type {(time: number) => string} */
export const milliseconds = (time) => `${time.toFixed(time < 1 ? 3 : time < 10 ? 2 : time < 100 ? 1 : 0)} ms`;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
