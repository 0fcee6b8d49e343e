// report.html in a real browser, on results and pictures whose every pixel is known. Run by scripts/test-page.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../../scripts/chromium.js";

const binary = process.env.OMNISHADOW ?? "build/omnishadow";
const hostile = `</script><!--<img src=x onerror="alert(1)">{{runs}} & 影`;
const folder = mkdtempSync(join(tmpdir(), "omnishadow-page-"));
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
page.setDefaultTimeout(10_000);

/** @type {(name: string, fill: string, spot?: string) => Promise<void>} A flat picture but for pixel (250, 40). */
const writePicture = async (name, fill, spot = fill) => {
  const url = await page.evaluate(
    (colors) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 180 });
      const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      pen.fillStyle = colors.fill;
      pen.fillRect(0, 0, 320, 180);
      pen.fillStyle = colors.spot;
      pen.fillRect(250, 40, 1, 1);
      return canvas.toDataURL();
    },
    { fill, spot },
  );
  writeFileSync(join(folder, name), url.split(",")[1], "base64");
};

/** @type {(ms: number) => object[]} */
const timesOf = (ms) =>
  ["shadow_pass", "sampling"].map((phase) => ({ phase, median_ms: ms, low_ms: ms * 0.9, high_ms: ms * 1.1 }));

/** @type {(scene: string, technique: string, error: number, ms: number, more?: object) => object} */
const scored = (scene, technique, error, ms, more) => {
  const scores = { error, edge: error, leak: 0, acne: 0, seam: 0, wrong: 0 };
  const light = {
    ...scores,
    worst: { x: 250, y: 40 },
    golden: "golden.png",
    mask: "mask.png",
    diff: "diff.png",
  };
  return { scene, technique, status: "pass", ...scores, per_light: [light], times: timesOf(ms), ...more };
};

/** @type {(name: string, api: string, run: object) => string} */
const writeRun = (name, api, run) => {
  const context = { renderer: hostile, version: "1", api, platform: "egl" };
  writeFileSync(join(folder, name), JSON.stringify({ format: 1, context, ...run }));
  return join(folder, name);
};

await writePicture("golden.png", "#fff");
await writePicture("mask.png", "#c8c8c8", "#070707");
await writePicture("diff.png", "#00f", "#f00");
const gl = writeRun("gl.json", "gl", {
  results: [
    scored("hall", "quick", 0.02, 1, { shaded: "golden.png", shadow_map: "mask.png" }),
    scored("hall", "beaten", 0.03, 4),
    scored("hall", "exact", 0.01, 5),
    scored(hostile, hostile, 0.5, 2, {
      status: "fail",
      description: hostile,
      messages: [hostile, "\u001b[2J\u0000"],
    }),
    { scene: "__proto__", technique: "quick", status: "unsupported", messages: ["geometry shaders"] },
  ],
  sweeps: [1024, 256, 512].map((size) => ({
    scene: "hall",
    technique: hostile,
    key: "size",
    value: String(size),
    error: 1 / size,
    times: timesOf(size / 100),
  })),
  notes: [hostile],
});
const gles = writeRun("gles.json", "gles", { results: [scored("hall", "quick", 0.04, 1)] });
assert.equal(spawnSync(binary, ["report", gl, "--out", join(folder, "one")]).status, 1);
assert.equal(spawnSync(binary, ["report", gl, gles, "--out", join(folder, "two")]).status, 1);
const empty = writeRun("empty.json", "gl", { results: [] });
assert.equal(spawnSync(binary, ["report", empty, "--out", join(folder, "none")]).status, 2);

/** @type {string[]} */
const trouble = [];
page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
page.on("pageerror", (error) => trouble.push(String(error)));
page.on("request", (request) => /^data:|\/report\.html/.test(request.url()) || trouble.push(request.url()));

const settled = () => page.waitForSelector(".viewer[aria-busy=false]");
/** @type {(report: string, fragment?: string) => Promise<unknown>} */
const open = async (report, fragment = "") => {
  await page.goto("about:blank");
  return page.goto(pathToFileURL(join(folder, report, "report.html")) + fragment);
};
/** @type {(selector: string) => Promise<string[]>} */
const texts = (selector) => page.locator(selector).allTextContents();
/** @type {(across: number) => Promise<string>} The colour on screen, half-way down the picture. */
const colorAt = (across) =>
  page.locator(".stage canvas").evaluate((element, share) => {
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    return String(
      canvas
        .getContext("2d")
        ?.getImageData(canvas.width * share, canvas.height / 2, 1, 1)
        .data.slice(0, 3),
    );
  }, across);

beforeEach(() => open("one").then(settled));
afterEach(() => assert.deepEqual(trouble.splice(0), []));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

test("failures come first, and users' names stay text", async () => {
  assert.equal(await page.locator("#summary ~ section:visible").first().getAttribute("id"), "failures");
  assert.deepEqual(await texts("#failures button"), [`${hostile} / ${hostile}`]);
  assert.deepEqual(await texts(".matrix tbody th"), ["hall", hostile, "__proto__"]);
  assert.equal((await texts("#notes li"))[0], hostile);
  assert.equal(await page.locator("[onerror]").count(), 0);
});

test("junit.xml is well-formed and gives the names back", async () => {
  const names = await page.evaluate(
    (xml) => {
      const failure = new DOMParser().parseFromString(xml, "text/xml").querySelector("failure");
      return [failure?.parentElement?.getAttribute("name"), failure?.textContent];
    },
    readFileSync(join(folder, "one/junit.xml"), "utf8"),
  );
  assert.deepEqual(names, [hostile, `${hostile}\n\\x1b[2J\\x00`]);
});

test("the wipe moves by slider and by dragging, between any two pictures", async () => {
  assert.deepEqual([await colorAt(0.3), await colorAt(0.7)], ["200,200,200", "0,0,255"]);
  await page.getByLabel("Wipe").fill("80");
  assert.equal(await colorAt(0.7), "200,200,200");
  const canvas = page.locator(".stage canvas");
  await canvas.dragTo(canvas, { sourcePosition: { x: 500, y: 200 }, targetPosition: { x: 100, y: 200 } });
  assert.equal(await colorAt(0.3), "0,0,255");
  await page.getByLabel("Right", { exact: true }).selectOption("golden");
  await settled();
  assert.equal(await colorAt(0.3), "255,255,255");
});

test("the worst spot is centred and its pixel is sharp", async () => {
  await page.getByLabel("Wipe").fill("0");
  await page.getByRole("button", { name: "Worst spot", exact: true }).click();
  assert.deepEqual(await texts("#readout"), ["(250, 40) · golden 255 · mask 7 · zoom 12.0×"]);
  assert.equal(await colorAt(0.504), "255,0,0");
  await page.getByLabel("Zoom in").click();
  assert.match((await texts("#readout"))[0], /^\(250, 40\).*24\.0×$/);
  assert.equal(await colorAt(0.509), "255,0,0");
  await page.getByRole("button", { name: "Fit", exact: true }).click();
  assert.match((await texts("#readout"))[0], /^\(160, 90\)/);
});

test("the keyboard alone reaches a case and a pixel", async () => {
  /** @param {string[]} keys */
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled();
  };
  for (let tabs = 0; (await page.locator(".matrix :focus").count()) === 0; ++tabs) {
    assert.ok(tabs < 20);
    await press("Tab");
  }
  await press("ArrowRight", "Enter");
  assert.deepEqual(await texts(".case-title h3"), ["beaten"]);
  await press("w", "Shift+ArrowRight", "Shift+ArrowDown", "]");
  assert.deepEqual(await texts(".case-title h3, #readout"), [
    "exact",
    "(251, 41) · golden 255 · mask 200 · zoom 12.0×",
  ]);
  await press("0", "f");
  assert.equal(await colorAt(0.3), "0,0,255");
  assert.equal(new URL(page.url()).hash, "#hall/exact");
});

test("a link opens its case, and only unbeaten techniques are marked", async () => {
  await open("one", "#hall/quick").then(settled);
  assert.deepEqual(await texts(".previews figcaption"), ["Shaded image", "Shadow map"]);
  assert.deepEqual(await texts(".point.best title"), [
    "quick: 2.00 ms, 2.000%, a best trade-off",
    "exact: 10.0 ms, 1.000%, a best trade-off",
  ]);
  assert.equal(await page.locator(".time b").count(), 6);
  assert.deepEqual(
    (await texts(".curve title")).slice(0, 3).map((text) => text.slice(hostile.length)),
    [" at 256: 2.56 ms", " at 512: 5.12 ms", " at 1024: 10.2 ms"],
  );
});

test("drivers share a cell, and an empty report opens", async () => {
  await open("two").then(settled);
  assert.deepEqual(await page.locator(".matrix td").first().locator("button").allTextContents(), [
    "A2.000%",
    "B4.000%",
  ]);
  await open("none");
  assert.deepEqual(await texts("h1"), ["No cases"]);
});

test("the theme follows the system and the button", async () => {
  const isDark = () =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor === "rgb(17, 18, 22)");
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: "dark" });
  await open("one");
  assert.equal(await isDark(), true);
  await page.getByRole("button", { name: "Light / dark" }).click();
  assert.equal(await isDark(), false);
});
