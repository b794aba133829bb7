// The Run tab.
import { call } from "../src/call.js";
import { type Options, type Outcome, run } from "../src/index.js";
import { drawBuffers } from "./buffers.js";
import { byId, type Child, element, failure, fill, plural } from "./dom.js";
import type { Editor } from "./editor.js";
import { problemList } from "./problems.js";

// Maps and output are drawn on the page's own thread, which these keep short.
const maxMemory = 64 << 20;
const maxOutput = 100_000;

export class Runner {
  readonly launch = byId("launch", HTMLTextAreaElement);
  readonly races = byId("races", HTMLInputElement);
  readonly #button = byId("start", HTMLButtonElement);
  readonly #status = byId("run-status", HTMLElement);
  readonly #outcome = byId("outcome", HTMLElement);
  #running: AbortController | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly options: () => Options,
  ) {
    this.#button.onclick = () => (this.#running ? this.#stop("Cancelled") : void this.start());
    byId("suggest", HTMLButtonElement).onclick = () => void this.#suggest();
    this.launch.oninput = this.races.onchange = () => this.outdate();
  }

  async start(): Promise<void> {
    this.#stop("Running…");
    const { signal } = (this.#running = new AbortController());
    this.#button.textContent = "Cancel";
    try {
      const how = { launch: this.launch.value, dataRaces: this.races.checked, maxMemory, signal };
      const { diagnostics, outcome } = await run(this.editor.text, { ...this.options(), ...how });
      if (outcome) {
        const faults = [...outcome.findings, ...outcome.mismatches];
        this.#show(faults.length ? plural(faults.length, "finding") : "No findings", ...this.#draw(outcome));
        this.editor.underline("run", faults);
      } else {
        this.#show("Not run", problemList(diagnostics.filter((d) => d.severity === "error"), this.editor));
      }
    } catch (error) {
      if (!signal.aborted) this.#show("Not run", failure(error));
    }
  }

  /** Says that what is shown no longer belongs to the source and the launch. */
  outdate(): void {
    if (this.#running || this.#outcome.hasChildNodes()) this.#stop("Changed since the last run");
  }

  clear(): void {
    this.#show("");
  }

  async #suggest(): Promise<void> {
    try {
      const { diagnostics, launch } = await call("suggest", this.editor.text, this.options());
      if (launch) this.launch.value = launch.replaceAll("\n", " ");
      if (launch) this.#show("The sizes are guesses");
      else this.#show("No launch", problemList(diagnostics, this.editor));
    } catch (error) {
      this.#show("No launch", failure(error));
    }
  }

  #stop(status: string): void {
    this.#running?.abort();
    this.#running = undefined;
    this.#button.textContent = "Run";
    this.#status.textContent = status;
    this.#outcome.className = "stale";
    if (this.#outcome.hasChildNodes()) this.editor.underline("run", []);
  }

  #show(status: string, ...children: Child[]): void {
    this.#stop(status);
    this.#outcome.className = "";
    fill(this.#outcome, ...children);
  }

  #draw({ findings, mismatches, checked, memory, output }: Outcome): Child[] {
    const faults = [...findings, ...mismatches];
    const heading = (text: string) => element("h2", "heading", text);
    const shown = output.length > maxOutput ? `${output.slice(0, maxOutput)}\n… and ${plural(output.length - maxOutput, "more character")}` : output;
    return [
      heading("Findings"),
      faults.length ? problemList(faults, this.editor) : element("p", "aside", `None. Checked: ${checked.join(", ")}.`),
      ...(memory.length ? [heading("Buffers"), ...drawBuffers(memory, findings)] : []),
      ...(output ? [heading("Output"), element("pre", "output", shown)] : []),
    ];
  }
}
