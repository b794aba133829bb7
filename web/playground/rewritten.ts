import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Rewritten } from "../src/index.js";
import { codeView } from "./code.js";
import { element } from "./dom.js";

/** Shows hardened or sanitized source. It keeps one view, so that its scroll position outlasts an edit. */
export class RewrittenView {
  readonly #summary = element("p", "aside");
  readonly #view: EditorView;

  constructor(label: string) {
    this.#view = new EditorView({ extensions: [codeView(label), EditorState.readOnly.of(true)] });
  }

  showIn(panel: HTMLElement, { source, stats }: Rewritten): void {
    this.#summary.textContent = stats
      ? `Accesses: ${stats.proved} proved safe, ${stats.guarded} checked against their own object, ${stats.untraced.length} against every region.`
      : "The kernel with poisoning, shadow propagation and checks, as an OpenCL device would run it.";
    if (!panel.contains(this.#summary)) panel.replaceChildren(this.#summary, this.#view.dom);
    const top = this.#view.scrollDOM.scrollTop;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: source } });
    this.#view.scrollDOM.scrollTop = top;
  }
}
