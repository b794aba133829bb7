// Works out what a run did to each element of a buffer.
//
// Shadow says exactly which elements of an uninitialized buffer were written. Other memory has
// none, so only a change shows a write there. A finding keeps one access for each source
// location, so an overrun's other accesses are not known.
import type { Finding, Memory } from "../src/index.js";

/** A cell that stands for several elements takes the first of these that any of them has. */
export const states = ["uninitialized", "written", "changed", "unchanged"] as const;
export type State = (typeof states)[number];

export function lengthOf(memory: Memory): number {
  return memory.data.length / memory.elementSize;
}

export function stateOf({ unset, data, initial, elementSize }: Memory, index: number): State {
  for (let at = index * elementSize; at < (index + 1) * elementSize; at++) {
    if (unset ? unset[at] : data[at] !== initial[at]) return unset ? "uninitialized" : "changed";
  }
  return unset ? "written" : "unchanged";
}

/** Returns the first element outside the buffer of each reported access, in order. */
export function overrunsOf(memory: Memory, findings: Finding[]): number[] {
  // A variable can have a buffer's name. Their sizes tell them apart.
  const hits = findings.filter((f) => f.rule === "out-of-bounds" && f.object === memory.name && (f.objectSize ?? 0) === memory.data.length);
  const indices = hits.flatMap(({ offset = 0, size = 0 }) => {
    const index = Math.floor(offset / memory.elementSize);
    if (offset < 0) return index;
    return offset + size > memory.data.length ? Math.max(index, lengthOf(memory)) : [];
  });
  return [...new Set(indices)].sort((a, b) => a - b);
}

const readers = {
  char: "getInt8",
  uchar: "getUint8",
  short: "getInt16",
  ushort: "getUint16",
  int: "getInt32",
  uint: "getUint32",
  long: "getBigInt64",
  ulong: "getBigUint64",
  float: "getFloat32",
  double: "getFloat64",
} as const;

/** Returns an element's value, if it is a single number. */
export function valueOf(memory: Memory, index: number): number | bigint | undefined {
  if (!Object.hasOwn(readers, memory.type)) return undefined;
  return new DataView(memory.data.buffer)[readers[memory.type as keyof typeof readers]](index * memory.elementSize, true);
}
