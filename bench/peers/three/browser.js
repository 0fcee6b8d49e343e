// Runs a module of this folder in Chromium, on the system's GL driver.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../../../scripts/chromium.js";

const checkout = fileURLToPath(new URL("../../..", import.meta.url));
const imports = {
  three: "/node_modules/three/build/three.module.js",
  "three/addons/": "/node_modules/three/examples/jsm/",
};
const blankPage = `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;

export async function openBrowser() {
  let glb = "";
  /** @param {string} path */
  const contentOf = async (path) => {
    if (path === "/") return blankPage;
    if (path === "/scene.glb") return readFile(glb);
    if (path === "/scene.json") return readFile(glb.replace(/\.glb$/i, ".json"));
    if (/^\/(bench\/peers|node_modules\/three)\//.test(path)) return readFile(join(checkout, path));
    throw new Error(`${path} is not served`);
  };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname;
    response.setHeader("Cache-Control", "no-store");
    response.setHeader("Content-Type", path.endsWith(".js") ? "text/javascript" : "text/html");
    try {
      response.end(await contentOf(path));
    } catch (error) {
      console.error(String(error));
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  // Left to itself, Chromium would draw with its own SwiftShader.
  const browser = await launchChromium(["--use-angle=gl", "--ignore-gpu-blocklist"]);

  return {
    /**
     * Calls a module's default export in a fresh page. A shader that does not compile throws.
     * @param {string} module
     * @param {string} scene The exported GLB.
     * @param {unknown} [argument]
     * @returns {Promise<any>}
     */
    async call(module, scene, argument) {
      glb = scene;
      const page = await browser.newPage();
      /** @type {string[]} */
      const errors = [];
      page.on(
        "console",
        (message) => /^THREE|GL_INVALID/.test(message.text()) && errors.push(message.text()),
      );
      await page.goto(`http://127.0.0.1:${port}/`);
      const result = await page.evaluate(async (call) => (await import(call.url)).default(call.argument), {
        url: `/bench/peers/three/${module}`,
        argument,
      });
      await page.close();
      if (errors.length > 0) throw new Error(errors[0]);
      return result;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
