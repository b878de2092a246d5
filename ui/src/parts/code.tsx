// CodeMirror, for showing, editing and comparing. Each lives in a shadow root, where it can style
// itself without the inline styles that the Content-Security-Policy forbids.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, StreamLanguage } from "@codemirror/language";
import { protobuf } from "@codemirror/legacy-modes/mode/protobuf";
import { MergeView, unifiedMergeView } from "@codemirror/merge";
import { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
  WidgetType,
} from "@codemirror/view";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { useMedia } from "../hooks";
import type { SchemaType } from "../model";
import { codeStyle } from "./code-style";

export interface Source {
  label: string;
  text: string;
  type: SchemaType;
}

export interface Remark {
  line: number;
  message: string;
}

const PROTOBUF = StreamLanguage.define(protobuf);
const languageOf = (type: SchemaType) => (type === "PROTOBUF" ? PROTOBUF : json());

function basics(label: string) {
  const attributes = EditorView.contentAttributes.of({ "aria-label": label });
  return [lineNumbers(), EditorView.lineWrapping, codeStyle, attributes];
}

function readOnly({ label, text, type }: Source) {
  return {
    doc: text,
    extensions: [basics(label), languageOf(type), EditorState.readOnly.of(true)],
  };
}

function useShadowView<View extends { destroy(): void }>(
  create: (parent: ShadowRoot) => View,
  inputs: unknown[],
) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<View>();
  useLayoutEffect(() => {
    view.current = create(host.current!.shadowRoot ?? host.current!.attachShadow({ mode: "open" }));
    return () => view.current!.destroy();
  }, inputs);
  return [host, view] as const;
}

export function Code(source: Source) {
  const [host] = useShadowView(
    (parent) => new EditorView({ ...readOnly(source), parent }),
    [source.text, source.type],
  );
  return <div class="code" ref={host} />;
}

const DIFFERENCE = {
  gutter: false,
  collapseUnchanged: { margin: 6, minSize: 12 },
  diffConfig: { scanLimit: 10_000, timeout: 500 },
};

/** Side by side, or interleaved in a narrow window. */
export function Difference({ older, newer }: { older: Source; newer: Source }) {
  const narrow = useMedia("(width <= 900px)");
  const [host] = useShadowView(
    (parent) => {
      const [a, b] = [readOnly(older), readOnly(newer)];
      if (!narrow) return new MergeView({ ...DIFFERENCE, a, b, parent, root: parent });
      const changes = unifiedMergeView({ ...DIFFERENCE, original: a.doc, mergeControls: false });
      return new EditorView({ doc: b.doc, extensions: [b.extensions, changes], parent });
    },
    [older.text, newer.text, narrow],
  );
  return <div class="code" ref={host} />;
}

class RemarkWidget extends WidgetType {
  constructor(readonly message: string) {
    super();
  }

  eq(other: RemarkWidget) {
    return other.message === this.message;
  }

  toDOM() {
    return Object.assign(document.createElement("div"), {
      className: "remark",
      textContent: this.message,
    });
  }
}

const setRemarks = StateEffect.define<Remark[]>();

function decorationsOf(remarks: Remark[], { doc }: EditorState): DecorationSet {
  const ranges = remarks
    .filter(({ line }) => line > 0)
    .flatMap(({ line, message }) => {
      const { from, to } = doc.line(Math.min(line, doc.lines));
      return [
        Decoration.line({ class: "faulty" }).range(from),
        Decoration.widget({ widget: new RemarkWidget(message), block: true, side: 1 }).range(to),
      ];
    });
  return Decoration.set(ranges, true);
}

const remarkField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, transaction) {
    const effect = transaction.effects.find((each) => each.is(setRemarks));
    return effect
      ? decorationsOf(effect.value, transaction.state)
      : decorations.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

// Left to itself, Chromium styles text that replaces a selection inline, against the policy.
const typingOverSelections = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type" });
    return true;
  },
});

const language = new Compartment();

interface EditorProps extends Source {
  remarks: Remark[];
  onChange: (text: string) => void;
  /** Is given a function that puts the cursor on a line. */
  goToLine: RefObject<(line: number) => void>;
}

export function Editor(props: EditorProps) {
  const { text, type, remarks } = props;
  const latest = useRef(props);
  latest.current = props;
  const [host, view] = useShadowView((parent) => {
    const extensions = [
      basics(props.label),
      language.of([]),
      [history(), indentOnInput(), bracketMatching(), remarkField, typingOverSelections],
      placeholder("Type or paste a schema"),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ docChanged, state }) => {
        const typed = docChanged ? state.doc.toString() : latest.current.text;
        if (typed !== latest.current.text) latest.current.onChange(typed);
      }),
    ];
    return new EditorView({ doc: text, extensions, parent });
  }, []);

  useLayoutEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== text)
      view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);
  useLayoutEffect(() => {
    view.current!.dispatch({ effects: language.reconfigure(languageOf(type)) });
  }, [type]);
  useLayoutEffect(() => view.current!.dispatch({ effects: setRemarks.of(remarks) }), [remarks]);

  props.goToLine.current = (line) => {
    const { doc } = view.current!.state;
    const anchor = doc.line(Math.min(line, doc.lines)).to;
    view.current!.dispatch({ selection: { anchor }, scrollIntoView: true });
    view.current!.focus();
  };
  return <div class="code editor" ref={host} />;
}
