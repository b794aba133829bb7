// Programs that strain the stack, by depth.
const kernel = (body: string) => `kernel void k(global int *p) { int x = p[0]; ${body} }\n`;
const times = (count: number, line: (i: number) => string) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

export const deepPrograms = {
  parentheses: (n) => kernel(`p[0] = ${"(".repeat(n)}x${")".repeat(n)};`),
  blocks: (n) => kernel(`${"{".repeat(n)}p[0] = x;${"}".repeat(n)}`),
  ifs: (n) => kernel(`${"if (x) ".repeat(n)}p[0] = x;`),
  negations: (n) => kernel(`p[0] = ${"~".repeat(n)}x;`),
  arguments: (n) => kernel(`p[0] = ${"max(x, ".repeat(n)}x${")".repeat(n)};`),
  sum: (n) => kernel(`p[0] = x${" + x".repeat(n)};`),
  conjunction: (n) => kernel(`p[0] = x${" && x".repeat(n)};`),
  "else-if chain": (n) => kernel(`${times(n, (i) => `if (x == ${i}) p[0] = ${i}; else`)} p[0] = 0;`),
  "macro arguments": (n) => `#define F(x) x\n${kernel(`p[0] = ${"F(".repeat(n)}x${")".repeat(n)};`)}`,
  "macro chain": (n) => `#define M0 x\n${times(n, (i) => `#define M${i + 1} M${i}`)}\n${kernel(`p[0] = M${n};`)}`,
  "call chain": (n) => `int f0(int x) { return x; }\n${times(n, (i) => `int f${i + 1}(int x) { return f${i}(x); }`)}\n${kernel(`p[0] = f${n}(x);`)}`,
  "pointer chain": (n) => kernel(`global int *p0 = p;\n${times(n, (i) => `global int *p${i + 1} = p${i};`)} *(global long *)p${n} = x;`),
  "struct chain": (n) => `struct s0 { int a; };\n${times(n, (i) => `struct s${i + 1} { struct s${i} a; };`)}\n${kernel(`struct s${n} s; *(int *)&s = x; p[0] = *(int *)&s;`)}`,
} satisfies Record<string, (depth: number) => string>;

export const deepLaunch = "--global 1 --arg p=2:fill=1";
