// The playground: each edit checks the source, and then redraws the open tab.
import { check, type Diagnostic, layout, type Options, rewrite } from "../src/index.js";
import { byId, element, failure, fill, plural } from "./dom.js";
import { Editor, fileName } from "./editor.js";
import { examples } from "./examples.js";
import { problemList } from "./problems.js";
import { RewrittenView } from "./rewritten.js";
import { Runner } from "./runner.js";
import { drawStructs } from "./structs.js";
import { Tabs } from "./tabs.js";

const typingPause = 150; // ms

const exampleMenu = byId("example", HTMLSelectElement);
const buildOptions = byId("options", HTMLInputElement);
const webCL = byId("webcl", HTMLInputElement);
const verdict = byId("verdict", HTMLElement);
const problems = byId("problems", HTMLElement);

const editor = new Editor(byId("editor", HTMLElement), changed);
const runner = new Runner(editor, options);
const tabs = new Tabs(() => void refresh());
const views = { hardened: new RewrittenView("Hardened source"), sanitized: new RewrittenView("Sanitized source") };

/** Counts changes, so that the answer for older text is dropped. */
let revision = 0;
let isRefreshing = false;
let timer: ReturnType<typeof setTimeout> | undefined;

function options(): Options {
  return { name: fileName, profile: webCL.checked ? "webcl" : "opencl", buildOptions: buildOptions.value };
}

function changed(): void {
  revision++;
  runner.outdate();
  clearTimeout(timer);
  timer = setTimeout(() => void refresh(), typingPause);
}

/** One refresh goes on at a time. Cancelling the last would end its worker, and cost a cold start. */
async function refresh(): Promise<void> {
  const begun = ++revision;
  if (isRefreshing) return;
  isRefreshing = true;
  const isCurrent = () => begun === revision;
  try {
    const { diagnostics } = await check(editor.text, options());
    if (isCurrent()) showDiagnostics(diagnostics);
    if (isCurrent()) await drawTab(isCurrent);
  } catch (error) {
    editor.underline("check", []);
    verdict.textContent = "Not checked";
    verdict.className = "error";
    fill(problems, failure(error));
    if (tabs.current !== "run") fill(byId(tabs.current, HTMLElement));
  }
  isRefreshing = false;
  if (!isCurrent()) await refresh();
}

function showDiagnostics(diagnostics: Diagnostic[]): void {
  const counts = (["error", "warning"] as const)
    .map((severity) => ({ severity, count: diagnostics.filter((d) => d.severity === severity).length }))
    .filter(({ count }) => count > 0);
  verdict.textContent = counts.map(({ severity, count }) => plural(count, severity)).join(", ") || "No static errors";
  verdict.className = counts[0]?.severity ?? "passes";
  fill(problems, diagnostics.length > 0 && problemList(diagnostics, editor));
  editor.underline("check", diagnostics);
}

async function drawTab(isCurrent: () => boolean): Promise<void> {
  const tab = tabs.current;
  if (tab === "run") return;
  const panel = byId(tab, HTMLElement);
  const result = await (tab === "layout" ? layout(editor.text, options()) : rewrite(editor.text, { ...options(), sanitize: tab === "sanitized" }));
  if (!isCurrent()) return;
  const errors = result.diagnostics.filter((d) => d.severity === "error");
  if (errors.length > 0) fill(panel, element("p", "aside", "There is nothing to show until these are fixed."), problemList(errors, editor));
  else if ("structs" in result) fill(panel, ...drawStructs(result.structs, editor));
  else if (result.rewritten && tab !== "layout") views[tab].showIn(panel, result.rewritten);
}

function loadExample(): void {
  const example = examples[exampleMenu.selectedIndex];
  if (!example) return;
  byId(example.profile ?? "opencl", HTMLInputElement).checked = true;
  buildOptions.value = "";
  editor.text = example.source;
  runner.clear();
  runner.launch.value = example.launch;
  runner.races.checked = example.dataRaces ?? false;
  tabs.select(example.tab);
  if (example.tab === "run") void runner.start();
}

fill(exampleMenu, ...examples.map(({ title }) => new Option(title)));
exampleMenu.onchange = loadExample;
buildOptions.oninput = byId("profile", HTMLElement).onchange = changed;
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  tabs.select("run");
  void runner.start();
});
loadExample();
