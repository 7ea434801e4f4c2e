// The source editor, with marks for an error and for the line of a figure.

import { closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import {
  bracketMatching,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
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

const pointAt = StateEffect.define<number | null>();

const pointedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { docChanged, effects }) {
    const start = effects.find(effect => effect.is(pointAt))?.value;
    if (start === undefined) return docChanged ? Decoration.none : marks;
    if (start === null) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "pointed" }).range(start));
  },
  provide: field => EditorView.decorations.from(field),
});

export class Editor {
  readonly #view: EditorView;

  constructor(parent: Element) {
    this.#view = new EditorView({ parent });
  }

  get source(): string {
    return this.#view.state.doc.toString();
  }

  load(doc: string, language: Language): void {
    // The page takes this key for Run.
    const keys = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
    const extensions = [
      language === "lox" ? lox : javascript(),
      syntaxHighlighting(classHighlighter),
      [lineNumbers(), history(), indentOnInput(), bracketMatching(), closeBrackets(), pointedLine],
      keymap.of([...keys, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Source" }),
      EditorView.lineWrapping,
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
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

  clearError(): void {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
  }

  /** Tints a line, or none. */
  point(line: number | null): void {
    this.#view.dispatch({ effects: pointAt.of(line === null ? null : this.#line(line).from) });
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
