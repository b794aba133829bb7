import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as source from "../src/index.js";

export type Package = typeof source;

export const web = join(import.meta.dirname, "..");

/** The package as it is built, with the types of its source, so that checking them needs no build. */
export const built = (await import(pathToFileURL(join(web, "dist/package/index.js")).href)) as Package;

/** Ends only when it is cancelled. */
export const endless = "kernel void spin(volatile global int *p) { for (;;) p[0]++; }";
export const endlessLaunch = "--global 1 --arg p=1:fill=0";
