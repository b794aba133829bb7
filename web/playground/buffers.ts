// Draws a map of each buffer: a cell for each element, or for each run of them in a large one.
import type { Finding, Memory } from "../src/index.js";
import { element, plural } from "./dom.js";
import { lengthOf, overrunsOf, type State, stateOf, states, valueOf } from "./elements.js";

const maxCells = 512;
const maxCellsWithValues = 64;

const meanings = {
  written: "started uninitialized, and is now set",
  uninitialized: "some or all of it was never written",
  changed: "differs from its first contents",
  unchanged: "not written, or written with the same value",
  overrun: "one bad access for each finding; there may be more",
};

export function drawBuffers(memories: Memory[], findings: Finding[]): HTMLElement[] {
  const maps = memories.map((memory) => drawBuffer(memory, overrunsOf(memory, findings)));
  const legend = Object.entries(meanings)
    .filter(([state]) => maps.some((map) => map.querySelector(`.cell.${state}`)))
    .map(([state, meaning]) => element("li", "", element("i", `swatch ${state}`), element("b", "", state), ` ${meaning}`));
  return [...maps, element("ul", "legend", ...legend)];
}

function drawBuffer(memory: Memory, overruns: number[]): HTMLElement {
  const length = lengthOf(memory);
  const perCell = Math.ceil(length / maxCells);
  const showsValues = length > 0 && length <= maxCellsWithValues && valueOf(memory, 0) !== undefined;
  const counts = { uninitialized: 0, written: 0, changed: 0, unchanged: 0 };
  const cells = [];
  for (let first = 0; first < length; first += perCell) {
    const end = Math.min(first + perCell, length);
    const before = { ...counts };
    for (let index = first; index < end; index++) counts[stateOf(memory, index)]++;
    const state = states.find((s) => counts[s] > before[s]) ?? "unchanged";
    cells.push(drawCell(memory, first, end, state, showsValues));
  }
  const overrun = (index: number) => {
    const cell = element("span", "cell overrun", `[${index}]`);
    cell.title = `${memory.name}[${index}] is outside the buffer`;
    return cell;
  };
  const map = element("div", showsValues ? "map values" : "map", ...overruns.filter((i) => i < 0).map(overrun), ...cells, ...overruns.filter((i) => i >= 0).map(overrun));
  map.ariaHidden = String(!showsValues); // the heading says the same
  const summary = [
    ...states.filter((state) => counts[state]).map((state) => `${counts[state].toLocaleString("en")} ${state}`),
    ...overruns.map((index) => `overrun at [${index}]`),
    ...(perCell > 1 ? [`${plural(perCell, "element")} to a cell`] : []),
  ];
  const heading = element("span", "aside", ` ${memory.extents.join("×")} of ${memory.type}: ${summary.join(", ")}`);
  return element("section", "buffer", element("h3", "", element("code", "", memory.name), heading), map);
}

function drawCell(memory: Memory, first: number, end: number, state: State, showsValue: boolean): HTMLElement {
  const value = state === "uninitialized" || end - first > 1 ? undefined : valueOf(memory, first);
  const cell = element("span", `cell ${state}`, showsValue && (value === undefined ? "?" : abridge(value)));
  const indices = end - first > 1 ? `${first}…${end - 1}` : first;
  cell.title = `${memory.name}[${indices}]${value === undefined ? "" : ` = ${value}`}: ${state}`;
  return cell;
}

/** Only a whole number is shown without a decimal point. */
function abridge(value: number | bigint): string {
  if (typeof value === "bigint" || Number.isInteger(value)) return String(value);
  return Math.abs(value) < 1 ? value.toPrecision(2) : value.toFixed(1);
}
