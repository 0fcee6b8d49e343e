// three.js as a peer. Answers each JSON line on stdin: see Engine in ../peers.py.
import { writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { openBrowser } from "./browser.js";

const browser = await openBrowser();
try {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const { mask, ...answer } = await browser.call("tuned.js", request.glb, request);
    await writeFile(request.mask, mask, "base64");
    console.log(JSON.stringify(answer));
  }
} finally {
  await browser.close();
}
