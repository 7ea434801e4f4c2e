// The source editor, with marks for an error, for the line of a figure and for the line of a pause.

import { closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import {
  bracketMatching,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { ChangeSet, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Language, Site } from "./protocol.ts";

const LOX_TOKENS: [RegExp, string | null][] = [
  [/\/\/.*/, "comment"],
  [/\d+(\.\d+)?/, "number"],
  [/(and|class|else|for|fun|if|or|print|return|super|this|var|while)\b/, "keyword"],
  [/(true|false|nil)\b/, "atom"],
  [/\w+/, "variableName"],
];

const lox = StreamLanguage.define({
  startState: () => ({ isInString: false }),
  token(stream, state) {
    if (state.isInString || stream.eat('"')) {
      stream.eatWhile(/[^"]/);
      state.isInString = !stream.eat('"');
      return "string";
    }
    const found = LOX_TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  },
  languageData: { commentTokens: { line: "//" } },
});

/** A class for one line at a time, which follows its line through edits. */
function lineMark(name: string) {
  const moveTo = StateEffect.define<number | null>();
  const field = StateField.define({
    create: () => Decoration.none,
    update(marks, { changes, effects }) {
      const start = effects.find(effect => effect.is(moveTo))?.value;
      if (start === undefined) return marks.map(changes);
      if (start === null) return Decoration.none;
      return Decoration.set(Decoration.line({ class: name }).range(start));
    },
    provide: field => EditorView.decorations.from(field),
  });
  return { moveTo, field };
}

const [POINTED, CURRENT] = [lineMark("pointed"), lineMark("current")];

export class Editor {
  onEdit: () => void = () => undefined;
  readonly #view: EditorView;
  /** The text that last ran, whose lines the VM speaks of, and the edits since. */
  #ran = { text: EditorState.create().doc, edits: ChangeSet.empty(0) };

  constructor(parent: Element) {
    this.#view = new EditorView({ parent });
  }

  get cursorLine(): number {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  get source(): string {
    return this.#view.state.doc.toString();
  }

  load(doc: string, language: Language): void {
    // The page takes this key for Run.
    const keys = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
    const extensions = [
      language === "lox" ? lox : javascript({ typescript: language === "typescript" }),
      syntaxHighlighting(classHighlighter),
      [lineNumbers(), history(), indentOnInput(), bracketMatching(), closeBrackets()],
      [POINTED.field, CURRENT.field],
      EditorView.updateListener.of(({ docChanged, changes }) => {
        if (!docChanged) return;
        this.#ran.edits = this.#ran.edits.compose(changes);
        this.onEdit();
      }),
      keymap.of([...keys, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Source" }),
      EditorView.lineWrapping,
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
    this.beginRun();
  }

  /** Clears the marks, and takes later line numbers to be those of the present text. */
  beginRun(): void {
    const { doc } = this.#view.state;
    this.#ran = { text: doc, edits: ChangeSet.empty(doc.length) };
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
    this.markCurrent(null);
  }

  /** Where a line of the last run starts now, unless it has been replaced. */
  #startOf(line: number | null): number | null {
    const { text, edits } = this.#ran;
    if (line === null || line > text.lines) return null;
    const { from, to } = text.line(line);
    const [start, end] = [edits.mapPos(from, 1), edits.mapPos(to, -1)];
    if (edits.touchesRange(from, to) === "cover" || end < start) return null;
    return this.#view.state.doc.lineAt(start).from;
  }

  #line(number: number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  markError(site: Site, message: string): void {
    const line = this.#line(site.line);
    const at = (offset: number) => Math.min(line.from + offset, line.to);
    const mark = { from: at(site.from), to: at(site.to), severity: "error", message } as const;
    this.#view.dispatch(setDiagnostics(this.#view.state, [mark]));
  }

  /** Tints a line, or none. */
  point(line: number | null): void {
    this.#view.dispatch({ effects: POINTED.moveTo.of(this.#startOf(line)) });
  }

  /** Marks the line that the program stands at, or none. */
  markCurrent(line: number | null): void {
    const start = this.#startOf(line);
    this.#view.dispatch({ effects: CURRENT.moveTo.of(start) });
    if (start === null) return;
    // Only the editor scrolls, so that on a phone the buttons and the diagram stay where they are.
    const [{ top, bottom }, pane] = [this.#view.lineBlockAt(start), this.#view.scrollDOM];
    if (top < pane.scrollTop || bottom > pane.scrollTop + pane.clientHeight - 16) {
      pane.scrollTop = top - pane.clientHeight / 2;
    }
  }

  goTo({ line, from }: Site): void {
    const { from: start, to: end } = this.#line(line);
    this.#view.dispatch({
      selection: { anchor: Math.min(start + from, end) },
      scrollIntoView: true,
    });
    this.#view.focus();
  }
}
