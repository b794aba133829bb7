import { codeFolding, foldEffect } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Rewritten } from "../src/index.js";
import { codeView } from "./code.js";
import { element, plural } from "./dom.js";

/** The line break before the first of the user's own functions. */
const preludeEnd = /\n.*\b(_wcl|__msan)_fn_/;

/**
 * Shows hardened or sanitized source, with its prelude folded away so that the user's code
 * stands beside the original. It keeps one view, so that its scroll position outlasts an edit.
 */
export class RewrittenView {
  readonly #summary = element("p", "aside");
  readonly #view: EditorView;
  #foldsPrelude = true;

  constructor(label: string) {
    const folding = codeFolding({
      preparePlaceholder: (state, { to }) => state.doc.lineAt(to).number,
      placeholderDOM: (_, unfold, lines: number) => {
        const button = element("button", "unfold", `Show ${plural(lines, "line")} of declarations and helpers`);
        button.onclick = (event) => {
          this.#foldsPrelude = false;
          unfold(event);
          this.#view.focus();
        };
        return button;
      },
    });
    this.#view = new EditorView({ extensions: [codeView(label), folding, EditorState.readOnly.of(true)] });
  }

  showIn(panel: HTMLElement, { source, stats }: Rewritten): void {
    this.#summary.textContent = stats
      ? `Accesses: ${stats.proved} proved safe, ${stats.guarded} checked against their own object, ${stats.untraced.length} against every region.`
      : "The kernel with poisoning, shadow propagation and checks, for an OpenCL device.";
    if (!panel.contains(this.#summary)) panel.replaceChildren(this.#summary, this.#view.dom);
    const top = this.#view.scrollDOM.scrollTop;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: source } });
    const to = source.search(preludeEnd);
    if (this.#foldsPrelude && to > 0) this.#view.dispatch({ effects: foldEffect.of({ from: 0, to }) });
    this.#view.scrollDOM.scrollTop = top;
  }
}
