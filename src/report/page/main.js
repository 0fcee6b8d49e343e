import { showCost } from "./cost.js";
import { casesOf, isFailure, runLetter } from "./data.js";
import { byId, el, fill } from "./dom.js";
import { Inspector } from "./inspect.js";
import { showFailures, showOverview } from "./overview.js";
import { showSweeps } from "./sweeps.js";

/** @import {Case, Run} from "./data.js" */

/** @type {(runs: Run[]) => void} */
const showDrivers = (runs) => {
  const items = runs.map(({ context, command }, i) =>
    el(
      "li",
      {},
      runs.length > 1 && el("b", { class: "badge" }, runLetter(runs, i)),
      el("b", {}, context?.renderer ?? "No GL context"),
      context && el("span", {}, `${context.version} · ${context.api} on ${context.platform}`),
      command && el("code", {}, command),
    ),
  );
  fill(byId("drivers"), items);
};

const showHeader = () => {
  byId("notes").hidden = !byId("notes").querySelector("li");
  const links = [...document.querySelectorAll("section")].flatMap(({ id, dataset, hidden }) => {
    /** @param {Event} event */
    const click = (event) => {
      // The address keeps naming the case.
      event.preventDefault();
      byId(id).tabIndex = -1;
      byId(id).focus({ preventScroll: true });
      byId(id).scrollIntoView();
    };
    return dataset.title
      ? el("a", { id: `to-${id}`, href: `#${id}`, hidden: hidden ? "" : undefined, click }, dataset.title)
      : [];
  });
  document.querySelector("nav")?.append(...links);

  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followSystem = () => (root.dataset.theme = dark.matches ? "dark" : "light");
  followSystem();
  dark.addEventListener("change", followSystem);
  byId("theme").addEventListener(
    "click",
    () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark"),
  );
};

/**
 * The part of the address that names a case, so that a link can point at one.
 * @type {(item: Case) => string}
 */
const fragmentOf = (item) =>
  `#${[item.scene, item.technique, item.letter].filter(Boolean).map(encodeURIComponent).join("/")}`;

/** @type {(cases: Case[]) => void} */
const showCases = (cases) => {
  /** @param {Case} item */
  const show = (item) => {
    inspector.show(item);
    showCost(cases, item, open);
  };
  /** @param {Case} item */
  const choose = (item) => {
    show(item);
    history.replaceState(null, "", fragmentOf(item));
  };
  /** @param {Case} item */
  const open = (item) => {
    choose(item);
    byId("inspect").scrollIntoView();
    inspector.focus();
  };
  const openLinked = () => {
    const linked = cases.find((item) => fragmentOf(item) === location.hash);
    if (linked) open(linked);
  };
  const inspector = new Inspector(cases, choose);
  showFailures(cases, open);
  showOverview(cases, open);
  show(cases.find(isFailure) ?? cases.find((item) => item.error !== undefined) ?? cases[0]);
  addEventListener("hashchange", openLinked);
  openLinked();
};

/** Called once every module has been read. */
export function start() {
  /** @type {Run[]} */
  const runs = JSON.parse(byId("runs").textContent ?? "[]");
  const cases = casesOf(runs);
  const passed = cases.some((item) => item.status === "pass");
  byId("summary").dataset.status = cases.some(isFailure) ? "fail" : passed ? "pass" : "unbudgeted";
  showHeader();
  showDrivers(runs);
  showSweeps(runs);
  if (cases.length > 0) showCases(cases);
}
