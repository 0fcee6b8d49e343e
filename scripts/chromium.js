import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/**
 * Starts a headless Chromium that can look up no host: $CHROMIUM, else `chromium` on the PATH.
 * @param {string[]} [flags]
 */
export function launchChromium(flags = []) {
  const executablePath =
    process.env.CHROMIUM || execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const offline = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-quic",
  ];
  return chromium.launch({ executablePath, args: [...offline, ...flags] });
}
