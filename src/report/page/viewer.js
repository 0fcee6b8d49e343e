import { arrowSteps, clamp, el, fill, swatch } from "./dom.js";

/**
 * @typedef {{name: string, url: string}} Source
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, canvas: HTMLCanvasElement, pixels: Uint8ClampedArray}} Layer
 */

const mostZoom = 96;
const worstZoom = 12;
/** From this zoom a pixel has room for its value. */
const valueZoom = 32;

/** @type {(source: Source) => Promise<Layer>} */
const loadLayer = async ({ name, url }) => {
  const image = el("img", { src: url });
  await image.decode();
  const canvas = el("canvas", { width: image.naturalWidth, height: image.naturalHeight });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.drawImage(image, 0, 0);
  return { name, canvas, pixels: pen.getImageData(0, 0, canvas.width, canvas.height).data };
};

/**
 * A layer's grey level at a pixel, or nothing where it is coloured.
 * @type {(layer: Layer, x: number, y: number) => number | undefined}
 */
const greyAt = ({ canvas, pixels }, x, y) => {
  const i = 4 * (y * canvas.width + x);
  return pixels[i] === pixels[i + 1] && pixels[i] === pixels[i + 2] ? pixels[i] : undefined;
};

/** Two pictures of one size under a wipe, with zoom and pan. The view stays put while the pictures change. */
export class Viewer {
  /** @type {Layer[]} Left, right, then those that are only read out. */
  #layers = [];
  #size = { x: 1, y: 1 };
  #centre = { x: 0, y: 0 };
  /** Screen pixels for each picture pixel; 0 to fit. */
  #zoom = 0;
  /** @type {Point | undefined} */
  #worst;
  /** @type {Point | undefined} Where the pointer is, on the canvas. */
  #pointer;
  #request = 0;

  #canvas = el("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "Picture. Arrow keys pan, plus and minus zoom, W jumps to the worst spot, 0 fits.",
  });
  #wipe = el("input", {
    type: "range",
    id: "wipe",
    min: 0,
    max: 100,
    value: 50,
    "aria-label": "Wipe",
    input: () => this.#draw(),
  });
  #tags = [el("span", { class: "tag left" }), el("span", { class: "tag right" })];
  #readout = el("output", { id: "readout", "aria-live": "off" });
  #stage = el("div", { class: "stage" }, this.#canvas, this.#tags);

  buttons = el(
    "div",
    { class: "buttons" },
    el("button", { "aria-label": "Zoom out", click: () => this.#zoomBy(0.5) }, "−"),
    el("button", { "aria-label": "Zoom in", click: () => this.#zoomBy(2) }, "+"),
    el("button", { click: () => this.fit() }, "Fit"),
    el("button", { class: "primary", click: () => this.#jumpToWorst() }, "Worst spot"),
  );

  element = el(
    "div",
    { class: "viewer" },
    this.#stage,
    this.#wipe,
    el(
      "div",
      { class: "legend" },
      ["edge", "leak", "acne", "seam"].map((kind) => swatch(kind, kind)),
      this.#readout,
    ),
  );

  constructor() {
    const canvas = this.#canvas;
    new ResizeObserver(() => this.#draw()).observe(canvas);
    canvas.addEventListener("keydown", (event) => this.#onKey(event));
    canvas.addEventListener("dblclick", () => this.#zoomBy(4, this.#pointer));
    canvas.addEventListener("wheel", (event) => {
      // Until the picture is clicked, the wheel scrolls the page.
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.#zoomBy(2 ** clamp(-event.deltaY / 200, -0.5, 0.5), { x: event.offsetX, y: event.offsetY });
    });
    let wiping = false;
    /** @param {PointerEvent} event */
    const onWipe = (event) => this.#zoom === 0 || Math.abs(event.offsetX - this.#wipeX()) < 12;
    canvas.addEventListener("pointerdown", (event) => {
      wiping = onWipe(event);
      this.#pointer = { x: event.offsetX, y: event.offsetY };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      const last = this.#pointer;
      this.#pointer = { x: event.offsetX, y: event.offsetY };
      if (!canvas.hasPointerCapture(event.pointerId))
        canvas.style.cursor = onWipe(event) ? "ew-resize" : "grab";
      else if (wiping) this.#wipe.valueAsNumber = (100 * event.offsetX) / canvas.clientWidth;
      else if (last) this.#pan(last.x - event.offsetX, last.y - event.offsetY);
      this.#draw();
    });
    canvas.addEventListener("pointerleave", () => {
      this.#pointer = undefined;
      this.#draw();
    });
  }

  /**
   * @param {Source[]} sources Left, right, then any whose values are only to be read out.
   * @param {Point | undefined} worst
   */
  async show(sources, worst) {
    const request = ++this.#request;
    this.element.ariaBusy = "true";
    const layers = await Promise.all(sources.map(loadLayer)).catch(() => []);
    if (request !== this.#request) return;
    this.#layers = layers;
    this.#worst = worst;
    this.#tags.forEach((tag, i) => fill(tag, layers[i]?.name ?? "broken picture"));
    const { width, height } = layers.at(-1)?.canvas ?? { width: 16, height: 9 };
    if (width !== this.#size.x || height !== this.#size.y) this.#zoom = 0;
    this.#size = { x: width, y: height };
    this.#stage.style.aspectRatio = `${width} / ${height}`;
    this.#draw();
    this.element.ariaBusy = "false";
  }

  fit() {
    this.#zoom = 0;
    this.#draw();
  }

  focus() {
    this.#canvas.focus({ preventScroll: true });
  }

  #fitScale() {
    return Math.min(this.#canvas.clientWidth / this.#size.x, this.#canvas.clientHeight / this.#size.y);
  }

  #scale() {
    return this.#zoom || this.#fitScale();
  }

  #wipeX() {
    return Math.round((this.#canvas.clientWidth * this.#wipe.valueAsNumber) / 100);
  }

  /**
   * From the canvas to the picture; the middle by default.
   * @param {Point} [point]
   */
  #inPicture(point) {
    if (!point) return this.#centre;
    return {
      x: this.#centre.x + (point.x - this.#canvas.clientWidth / 2) / this.#scale(),
      y: this.#centre.y + (point.y - this.#canvas.clientHeight / 2) / this.#scale(),
    };
  }

  /** @type {(factor: number, anchor?: Point) => void} */
  #zoomBy = (factor, anchor) => {
    const before = this.#inPicture(anchor);
    const zoom = Math.min(this.#scale() * factor, mostZoom);
    this.#zoom = zoom > this.#fitScale() * 1.01 ? zoom : 0;
    const after = this.#inPicture(anchor);
    this.#pan((before.x - after.x) * this.#scale(), (before.y - after.y) * this.#scale());
    this.#draw();
  };

  /** @type {(x: number, y: number) => void} */
  #pan = (x, y) => {
    this.#centre = {
      x: clamp(this.#centre.x + x / this.#scale(), 0.5, this.#size.x - 0.5),
      y: clamp(this.#centre.y + y / this.#scale(), 0.5, this.#size.y - 0.5),
    };
  };

  #jumpToWorst() {
    if (!this.#worst) return;
    this.#centre = { x: this.#worst.x + 0.5, y: this.#worst.y + 0.5 };
    this.#zoom = Math.max(this.#scale(), worstZoom);
    this.#pointer = undefined;
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = arrowSteps[event.key];
    const stride = event.shiftKey ? this.#scale() : 64;
    if (step) this.#pan(step[0] * stride, step[1] * stride);
    else if (event.key === "+" || event.key === "=") this.#zoomBy(2);
    else if (event.key === "-") this.#zoomBy(0.5);
    else if (event.key === "0") this.fit();
    else if (event.key.toLowerCase() === "w") this.#jumpToWorst();
    else if (event.key === "," || event.key === ".") this.#wipe.stepUp(event.key === "." ? 5 : -5);
    else if (event.key.toLowerCase() === "f") this.#wipe.value = this.#wipe.value === "0" ? "100" : "0";
    else return;
    event.preventDefault();
    this.#pointer = undefined;
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    if (this.#layers.length === 0 || width === 0) return;
    if (this.#zoom === 0) this.#centre = { x: this.#size.x / 2, y: this.#size.y / 2 };
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const scale = this.#scale();
    const origin = { x: width / 2 - this.#centre.x * scale, y: height / 2 - this.#centre.y * scale };
    const wipe = this.#wipeX();

    this.#layers.slice(0, 2).forEach((layer, side) => {
      pen.save();
      pen.beginPath();
      pen.rect(side * wipe, 0, side ? width - wipe : wipe, height);
      pen.clip();
      const whole = layer.canvas.width === this.#size.x;
      pen.imageSmoothingEnabled = !whole || scale < 2;
      pen.imageSmoothingQuality = "high";
      pen.drawImage(layer.canvas, origin.x, origin.y, this.#size.x * scale, this.#size.y * scale);
      if (whole && scale >= valueZoom) this.#drawValues(pen, layer, origin);
      pen.restore();
      this.#tags[side].hidden = side ? wipe === width : wipe === 0;
    });

    const marks = new Path2D();
    if (wipe > 0 && wipe < width) marks.rect(wipe, -2, 0, height + 4);
    if (this.#worst) {
      const [x, y] = [origin.x + (this.#worst.x + 0.5) * scale, origin.y + (this.#worst.y + 0.5) * scale];
      const radius = Math.max(14, scale);
      marks.moveTo(x + radius, y);
      marks.arc(x, y, radius, 0, 2 * Math.PI);
    }
    for (const [style, thickness] of /** @type {const} */ ([
      ["#000", 4],
      ["#3ef0c8", 2],
    ])) {
      pen.strokeStyle = style;
      pen.lineWidth = thickness;
      pen.stroke(marks);
    }
    this.#readOut();
  }

  /** @type {(pen: CanvasRenderingContext2D, layer: Layer, origin: Point) => void} */
  #drawValues = (pen, layer, origin) => {
    const scale = this.#scale();
    const first = this.#inPicture({ x: 0, y: 0 });
    const last = this.#inPicture({ x: this.#canvas.clientWidth, y: this.#canvas.clientHeight });
    Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", strokeStyle: "#8883" });
    for (let y = Math.max(Math.floor(first.y), 0); y < Math.min(last.y, this.#size.y); ++y) {
      for (let x = Math.max(Math.floor(first.x), 0); x < Math.min(last.x, this.#size.x); ++x) {
        pen.strokeRect(origin.x + x * scale, origin.y + y * scale, scale, scale);
        const grey = layer.name === "diff" ? undefined : greyAt(layer, x, y);
        if (grey === undefined) continue;
        pen.fillStyle = grey < 128 ? "#fffa" : "#000a";
        pen.fillText(String(grey), origin.x + (x + 0.5) * scale, origin.y + (y + 0.5) * scale + 4);
      }
    }
  };

  #readOut() {
    const point = this.#inPicture(this.#pointer);
    const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
    const inside = x >= 0 && y >= 0 && x < this.#size.x && y < this.#size.y;
    const values = this.#layers.slice(2).map((layer) => {
      const grey = greyAt(layer, x, y);
      return `${layer.name} ${layer.name === "golden" && grey === 128 ? "not judged" : grey}`;
    });
    const parts = inside ? [`(${x}, ${y})`, ...values] : [];
    fill(this.#readout, [...parts, `zoom ${this.#scale().toFixed(1)}×`].join(" · "));
  }
}
