// Writes three.js's mask for each light of an exported scene: node masks.js SCENE.glb FOLDER
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openBrowser } from "./browser.js";

const [glb, folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node masks.js SCENE.glb FOLDER");
  process.exit(2);
}
const browser = await openBrowser();
/** @type {string[]} */
const masks = await browser.call("recipe.js", glb).finally(browser.close);
await mkdir(folder, { recursive: true });
await Promise.all(masks.map((mask, light) => writeFile(join(folder, `mask-${light}.png`), mask, "base64")));
