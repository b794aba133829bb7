import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The CHROMIUM variable, or else chromium on the PATH. */
export const chromiumPath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));

export function launchChromium(): Promise<Browser> {
  if (!chromiumPath) throw new Error("chromium is not on the PATH, and CHROMIUM is not set");
  return chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic", "--disable-sync"] });
}
