import './code-editor.css';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Extension, Prec } from '@codemirror/state';
import { type Command, EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName, tags.propertyName], color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--verified)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--lead)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

interface Options {
  readonly label: string;
  readonly onChange: (text: string) => void;
  /** Ctrl or Cmd and Enter. */
  readonly onSubmit: Command;
}

/** What every editor of the page shares. Its parent element has the class `code-editor`. */
export function editorSetup({ label, onChange, onSubmit }: Options): Extension {
  return [
    Prec.highest(keymap.of([{ key: 'Mod-Enter', run: onSubmit }])),
    basicSetup,
    syntaxHighlighting(colours),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    }),
  ];
}
