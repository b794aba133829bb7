import casts from "./examples/casts.cl";
import histogram from "./examples/histogram.cl";
import race from "./examples/race.cl";
import smooth from "./examples/smooth.cl";
import structs from "./examples/structs.cl";
import webcl from "./examples/webcl.cl";
import type { Tab } from "./tabs.js";

export interface Example {
  title: string;
  source: string;
  launch: string;
  /** The tab that shows the example's point. */
  tab: Tab;
  profile?: "webcl";
  dataRaces?: true;
}

export const examples: Example[] = [
  {
    title: "An unset value and an overrun",
    source: smooth,
    launch: "--global 32 --local 16\n--arg in=32:random=1,9 --arg out=30 --arg n=30",
    tab: "run",
  },
  {
    title: "Unsafe pointer casts",
    source: casts,
    launch: "--global 4 --arg in=16:range --arg out=4\n--arg bytes=16:fill=0 --arg offset=2",
    tab: "run",
  },
  { title: "Address-space structs", source: structs, launch: "--global 16 --local 8 --arg out=16", tab: "layout" },
  {
    title: "Hardening a histogram",
    source: histogram,
    launch: "--global 32\n--arg data=32:random=0,72 --arg bins=16:fill=0",
    tab: "hardened",
  },
  { title: "A data race", source: race, launch: "--global 32 --local 16 --arg data=32:range", tab: "run", dataRaces: true },
  { title: "WebCL's restrictions", source: webcl, launch: "--global 32 --arg steps=32", tab: "run", profile: "webcl" },
];
