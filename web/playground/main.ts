// The playground. History holds the user's work, and all else listens to it:
// each change is stored, checks the source, and then redraws the open tab.
import { check } from "../src/index.js";
import { byId, failure, fill, messageOf, plural } from "./dom.js";
import { type Example, examples, firstExample } from "./examples.js";
import { copy } from "./exports.js";
import { notify } from "./notice.js";
import { Runner } from "./results/runner.js";
import { Tabs } from "./results/tabs.js";
import { Views } from "./results/views.js";
import { Editor } from "./source/editor.js";
import { updatePlaces } from "./source/places.js";
import { problemList, showVerdict } from "./source/problems.js";
import { bindControls, offerTargets } from "./work/controls.js";
import { Files } from "./work/files.js";
import { History } from "./work/history.js";
import { linkTo, workIn } from "./work/link.js";
import { restore, store } from "./work/storage.js";
import { blank, optionsOf, type Work } from "./work/work.js";

const typingPause = 150; // ms

const restored = await restore();
const history = new History(restored ?? { work: blank, past: [], future: [] });
const editor = new Editor(byId("editor", HTMLElement), history);
const runner = new Runner(history, editor);
const views = new Views(editor);
const tabs = new Tabs(() => void refresh());

/** Counts changes, so that the answer for older text is dropped. */
let revision = 0;
let isRefreshing = false;
let timer: ReturnType<typeof setTimeout> | undefined;

function changed(fields: Partial<Work>, isEdit: boolean): void {
  revision++;
  updatePlaces();
  if (Object.keys(fields).some((name) => name !== "launch")) views.outdate(isEdit ? tabs.current : undefined);
  store(history.timeline).catch((error: unknown) => notify(failure(`This browser will not keep your work past a reload: ${messageOf(error)}`)));
  clearTimeout(timer);
  timer = setTimeout(() => void refresh(), isEdit ? typingPause : 0);
}

/** One refresh goes on at a time. Cancelling the last would end its worker, and cost a cold start. */
async function refresh(): Promise<void> {
  clearTimeout(timer); // drawing the same work again would take a button from under a click
  const begun = ++revision;
  if (isRefreshing) return;
  isRefreshing = true;
  const isCurrent = () => begun === revision;
  await showCheck(isCurrent);
  if (isCurrent()) await runner.launcher.describe(isCurrent);
  if (isCurrent()) await views.draw(tabs.current, history.work, isCurrent);
  isRefreshing = false;
  if (!isCurrent()) await refresh();
}

async function showCheck(isCurrent: () => boolean): Promise<void> {
  const verdict = byId("verdict", HTMLElement);
  const problems = byId("problems", HTMLElement);
  try {
    const { diagnostics } = await check(history.work.source, optionsOf(history.work));
    if (!isCurrent()) return;
    showVerdict(verdict, diagnostics, history.work.source.trim() && "No static errors");
    fill(problems, diagnostics.length > 0 && problemList(diagnostics, editor));
    editor.underline("check", diagnostics);
  } catch (error) {
    Object.assign(verdict, { textContent: "Not checked", className: "error" });
    fill(problems, failure(error));
    editor.underline("check", []);
  }
}

/** Replaces the whole work. An example that was only looked at is not kept, so that one undo passes them all. */
function open(action: string, work: Work): void {
  const { source, files, ...settings } = history.work;
  const isUntouched = files.size === 0 && Object.entries(settings).every(([name, value]) => value === blank[name as keyof Work]);
  history.replace(isUntouched && (source === "" || examples.some((example) => example.source === source)) ? undefined : action, work);
  notify();
}

function openExample({ source, tab }: Example): void {
  open("example", { ...blank, source });
  tabs.select(tab);
  if (tab === "run") void runner.start();
}

async function openLink(): Promise<void> {
  const { hash, pathname, search } = location;
  if (!hash) return;
  // A reload must bring back the edits since, and not the link.
  window.history.replaceState(null, "", pathname + search);
  try {
    open("link", await workIn(hash));
    tabs.select("run");
    notify("This kernel came from a link. It runs only when you press Run.");
  } catch (error) {
    notify(failure(error));
  }
}

async function copyLink(): Promise<void> {
  try {
    const link = await linkTo(history.work);
    await copy(link, `a link of ${plural(link.length, "character")}, which holds the kernel, its launch, its options and its files`);
  } catch (error) {
    notify(failure(error));
  }
}

bindControls(history);
new Files(history, (option) => {
  tabs.select("run");
  return runner.suggest(option);
});
history.listen(changed);
const exampleMenu = byId("example", HTMLSelectElement);
exampleMenu.append(...examples.map(({ title }) => new Option(title)));
history.listen(() => (exampleMenu.selectedIndex = 1 + examples.findIndex(({ source }) => source === history.work.source)));
exampleMenu.onchange = () => openExample(examples[exampleMenu.selectedIndex - 1] ?? firstExample);
byId("new", HTMLButtonElement).onclick = () => {
  open("new kernel", blank);
  editor.reveal(0);
};
byId("share", HTMLButtonElement).onclick = () => void copyLink();
addEventListener("hashchange", () => void openLink());
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  tabs.select("run");
  void runner.start();
});
tabs.select("run");
if (location.hash) await openLink();
else if (!restored) openExample(firstExample);
await offerTargets();
