import {
  caseLabel,
  counted,
  grouped,
  messagesOf,
  milliseconds,
  percent,
  pictureUrl,
  scoreMeanings,
  scoreNames,
  worstLight,
} from "./data.js";
import { arrowGroup, badge, el, fill, heading, picker, showSection, table, tableRow } from "./dom.js";
import { Viewer } from "./viewer.js";

/**
 * @import {Case} from "./data.js"
 * @import {Source} from "./viewer.js"
 */

/** @type {(item: Case, most: number) => HTMLElement} */
const errorBar = (item, most) =>
  el(
    "span",
    { class: "bar" },
    /** @type {const} */ (["edge", "leak", "acne"]).map((kind) =>
      el("i", {
        class: kind,
        style: `width: ${(100 * (item[kind] ?? 0)) / Math.max(most, item.error ?? 0)}%`,
      }),
    ),
  );

/** @type {(siblings: Case[], current: Case, choose: (item: Case) => void) => HTMLElement} */
const caseList = (siblings, current, choose) => {
  // One broken technique must not shrink every other bar to nothing.
  const errors = siblings.flatMap((item) => item.error ?? []).toSorted((a, b) => a - b);
  const most = Math.min(errors.at(-1) ?? 1, 3 * errors[errors.length >> 1]) || 1e-9;
  const buttons = siblings.map((item) =>
    el(
      "button",
      {
        "data-status": item.status,
        "aria-current": item === current ? "true" : undefined,
        click: () => choose(item),
      },
      el("span", {}, caseLabel(item)),
      el("small", {}, item.error === undefined ? item.status : percent(item.error)),
      item.error !== undefined && errorBar(item, most),
    ),
  );
  return arrowGroup(el("div", { class: "cases", role: "group", "aria-label": "Techniques" }, buttons));
};

/** @type {(item: Case, lightIndex: number) => HTMLElement | false} */
const scoreTable = (item, lightIndex) => {
  const lights = item.per_light ?? [];
  /** @type {[string, Partial<import("./data.js").Scores> | undefined][]} */
  const all = [
    ["Score", item],
    ["Budget", item.budget],
    [`Light ${lightIndex}`, lights.length > 1 ? lights[lightIndex] : undefined],
  ];
  const columns = all.filter(([, scores]) => scores);
  const rows = scoreNames.map((name) =>
    tableRow(
      name,
      columns.map(([, scores]) => percent(scores?.[name] ?? 0)),
      { title: scoreMeanings[name] },
    ),
  );
  return item.error !== undefined && table(["", ...columns.map(([title]) => title)], rows, { id: "scores" });
};

/** @type {(name: string, value: number) => string} */
const counterText = (name, value) =>
  value === 0
    ? ""
    : name.endsWith("_bytes")
      ? `${(value / 2 ** 20).toFixed(1)} MiB`
      : value.toLocaleString("en");

/** @type {(item: Case) => HTMLElement | false} */
const workTable = (item) => {
  const times = item.times ?? [];
  const rows = Object.keys(times[0]?.counters ?? {}).map((name) =>
    tableRow(
      name.replace("_bytes", ""),
      times.map((time) => counterText(name, time.counters?.[name] ?? 0)),
    ),
  );
  const medians = tableRow(
    "time",
    times.map((time) => milliseconds(time.median_ms)),
  );
  return times.length > 0 && table(["", ...times.map((time) => time.phase)], [medians, ...rows]);
};

/** @type {(id: string | undefined, caption: string) => HTMLElement | false} */
const preview = (id, caption) =>
  id !== undefined &&
  el("figure", {}, el("img", { src: pictureUrl(id), alt: caption }), el("figcaption", {}, caption));

/**
 * What the viewer can show of one light: the case's own pictures, then other techniques' masks.
 * @type {(item: Case, siblings: Case[], index: number) => Source[]}
 */
const sourcesOf = (item, siblings, index) => {
  const light = item.per_light?.[index];
  const others = siblings.filter((other) => other !== item);
  return [
    { name: "golden", id: light?.golden },
    { name: "mask", id: light?.mask },
    { name: "diff", id: light?.diff },
    { name: "shaded", id: item.shaded },
    ...others.map((other) => ({ name: `mask of ${caseLabel(other)}`, id: other.per_light?.[index]?.mask })),
  ].flatMap(({ name, id }) => (id ? { name, url: pictureUrl(id) ?? "" } : []));
};

/** The section that shows one case. */
export class Inspector {
  #viewer = new Viewer();
  #sides = ["mask", "diff"];
  #about = el("p", { class: "hint" });
  #list = el("div", { class: "list" });
  #previews = el("div", { class: "previews" });
  #title = el("div", { class: "case-title" });
  #tools = el("div", { class: "tools" });
  #pictures = el("div");
  #facts = el("div", { class: "facts" });
  #scenes;
  #scenePicker;
  #choose;
  /** @type {Case | undefined} */
  #current;

  /**
   * @param {Case[]} cases
   * @param {(item: Case) => void} choose Called when the user picks a case here.
   */
  constructor(cases, choose) {
    this.#choose = choose;
    this.#scenes = grouped(cases, (item) => item.scene);
    this.#scenePicker = picker("Scene", [...this.#scenes.keys()], 0, (index) => {
      const all = [...this.#scenes.values()][index];
      choose(all.find((item) => this.#current && caseLabel(item) === caseLabel(this.#current)) ?? all[0]);
    });
    const keys = el(
      "p",
      { class: "hint" },
      "In the picture: drag to wipe or pan, wheel or + − to zoom, arrows to pan, W for the worst spot (ringed), " +
        "0 to fit, comma and full stop to wipe, F to flip sides, [ ] for another technique.",
    );
    fill(this.#pictures, this.#tools, this.#viewer.element, keys);
    const main = el("div", { class: "case" }, this.#title, this.#pictures, this.#facts);
    showSection(
      "inspect",
      heading("Inspect", this.#scenePicker, this.#about),
      el(
        "div",
        { class: "card split", keydown: (event) => this.#onKey(event) },
        el("aside", {}, this.#list, this.#previews),
        main,
      ),
    );
  }

  /** @param {Case} item */
  show(item) {
    const siblings = this.#scenes.get(item.scene) ?? [];
    if (this.#current?.scene !== item.scene) this.#viewer.fit();
    this.#current = item;
    /** @type {HTMLSelectElement} */ (this.#scenePicker.control).selectedIndex = [
      ...this.#scenes.keys(),
    ].indexOf(item.scene);
    const sizes = item.triangles
      ? `${counted(item.triangles, "triangle")}, ${counted(item.lights ?? 0, "light")}`
      : "";
    fill(this.#about, [item.description, sizes].filter(Boolean).join(" · "));

    const hadFocus = this.#list.contains(document.activeElement);
    const scrolled = this.#list.firstElementChild?.scrollTop ?? 0;
    const list = caseList(siblings, item, this.#choose);
    fill(this.#list, list);
    list.scrollTop = scrolled;
    if (hadFocus) this.#focusList();

    fill(this.#previews, preview(item.shaded, "Shaded image"), preview(item.shadow_map, "Shadow map"));

    const { source, hash } = item.shaders ?? {};
    fill(
      this.#title,
      el("h3", {}, caseLabel(item)),
      badge(item.status),
      source && el("span", { class: "hint" }, `shaders: ${source} ${hash?.slice(0, 8) ?? ""}`),
      item.messages && el("pre", {}, messagesOf(item).join("\n")),
    );
    this.#showLight(item, siblings, worstLight(item));
  }

  focus() {
    if (this.#pictures.hidden) this.#focusList();
    else this.#viewer.focus();
  }

  #focusList() {
    /** @type {HTMLElement} */ (this.#list.querySelector("[aria-current]")).focus({ preventScroll: true });
  }

  /** @type {(item: Case, siblings: Case[], lightIndex: number) => void} */
  #showLight = (item, siblings, lightIndex) => {
    fill(this.#facts, scoreTable(item, lightIndex), workTable(item));
    const hadFocus = this.#pictures.contains(document.activeElement);
    this.#pictures.hidden = lightIndex < 0;
    if (lightIndex < 0) {
      if (hadFocus) this.#focusList();
      return;
    }

    const lights = item.per_light ?? [];
    const sources = sourcesOf(item, siblings, lightIndex);
    const names = sources.map((source) => source.name);
    /** @param {number} side */
    const chosen = (side) => sources.find(({ name }) => name === this.#sides[side]) ?? sources[0];
    const readOut = sources.filter(({ name }) => name === "golden" || name === "mask");
    const refresh = () =>
      void this.#viewer.show([chosen(0), chosen(1), ...readOut], lights[lightIndex].worst);
    const sidePickers = ["Left", "Right"].map((label, side) =>
      picker(label, names, sources.indexOf(chosen(side)), (index) => {
        this.#sides[side] = names[index];
        refresh();
      }),
    );
    const kept = [...lights.keys()].filter((i) => lights[i].mask);
    const lightNames = kept.map((i) => `${i}: ${percent(lights[i].error)}`);
    const lightPicker = picker("Light", lightNames, kept.indexOf(lightIndex), (index) => {
      this.#showLight(item, siblings, kept[index]);
      /** @type {HTMLElement} */ (this.#tools.querySelector("[aria-label=Light]")).focus();
    });
    fill(this.#tools, sidePickers, lights.length > 1 && lightPicker, this.#viewer.buttons);
    if (hadFocus && !this.#pictures.contains(document.activeElement)) this.#viewer.focus();
    refresh();
  };

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#current || (event.key !== "[" && event.key !== "]") || event.metaKey) return;
    const siblings = this.#scenes.get(this.#current.scene) ?? [];
    const index = siblings.indexOf(this.#current) + (event.key === "]" ? 1 : -1);
    this.#choose(siblings[(index + siblings.length) % siblings.length]);
  }
}
