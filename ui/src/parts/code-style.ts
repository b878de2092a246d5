import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// The colours are the page's, so they follow it between light and dark.
const highlighting = HighlightStyle.define([
  { tag: [tags.propertyName, tags.keyword], color: "var(--code-key)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--code-number)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { fontSize: "12.5px", maxHeight: "var(--code-height, none)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)", minHeight: "var(--code-room, 0)" },
  ".cm-line": { padding: "0 12px 0 6px" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "38px", padding: "0 8px" },
  ".cm-placeholder": { color: "var(--muted)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--mark)" },
  ".faulty": { background: "var(--bad-wash)", boxShadow: "inset 2px 0 var(--bad)" },
  ".remark": {
    padding: "2px 12px 6px 14px",
    background: "var(--bad-wash)",
    boxShadow: "inset 2px 0 var(--bad)",
    color: "var(--bad)",
    font: "12.5px/1.45 var(--sans)",
    whiteSpace: "normal",
  },
  "&.cm-merge-a .cm-changedLine": { background: "var(--bad-wash)" },
  "&.cm-merge-b .cm-changedLine": { background: "var(--good-wash)" },
  "&.cm-merge-a .cm-changedText": { background: "var(--removed)" },
  "&.cm-merge-b .cm-changedText": { background: "var(--added)" },
  "& .cm-deletedChunk": { background: "var(--bad-wash)" },
  "&.cm-merge-b .cm-deletedChunk .cm-deletedText": { background: "var(--removed)" },
  "& .cm-collapsedLines::before, & .cm-collapsedLines::after": { content: "none" },
  "& .cm-collapsedLines": {
    background: "var(--sunken)",
    color: "var(--muted)",
    fontFamily: "var(--sans)",
  },
});

export const codeStyle = [syntaxHighlighting(highlighting), theme];
