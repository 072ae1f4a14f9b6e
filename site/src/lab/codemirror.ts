// CodeMirror, set up for Python. A bundle of its own, which the page runs when it is first needed.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--synthetic)" },
  { tag: tags.string, color: "var(--best)" },
  { tag: tags.number, color: "var(--positive-text)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--handle)" },
]);

const blame = StateEffect.define<number>();
/** The line that failed stays marked until the next run or the next change. */
const blamed = StateField.define({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, state }) {
    const line = effects.find((effect) => effect.is(blame))?.value;
    if (line === undefined) return docChanged ? Decoration.none : marks;
    if (line < 1 || line > state.doc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "failed" }).range(state.doc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

function make(
  parent: HTMLElement,
  attributes: Record<string, string>,
  on: { typed(text: string): void; run(): void },
) {
  const run = () => {
    on.run();
    return true;
  };
  const extensions = [
    pythonLanguage,
    syntaxHighlighting(colours),
    lineNumbers(),
    history(),
    bracketMatching(),
    indentOnInput(),
    indentUnit.of("    "),
    blamed,
    keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
    EditorView.contentAttributes.of(attributes),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) on.typed(state.doc.toString());
    }),
  ];
  const view = new EditorView({ parent, extensions });
  return {
    /** Text that came from elsewhere starts a history of its own. */
    show(doc: string): void {
      if (doc !== view.state.doc.toString()) view.setState(EditorState.create({ doc, extensions }));
    },
    focus(anchor: number, head: number): void {
      view.focus();
      view.dispatch({ selection: { anchor, head } });
    },
    /** Line 0 is none. */
    blame: (line: number) => view.dispatch({ effects: blame.of(line) }),
  };
}

export type Editor = ReturnType<typeof make>;

declare global {
  var makeEditor: typeof make;
}

window.makeEditor = make;
