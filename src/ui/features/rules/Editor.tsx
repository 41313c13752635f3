import { yaml } from '@codemirror/lang-yaml';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorView, placeholder } from '@codemirror/view';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import type { Problem } from '../../../engine/checks/own/parse';
import { editorSetup } from '../../widgets/code-editor';
import { applyDraft, setDraft } from './draft';

interface Props {
  readonly text: string;
  /** Absent while the latest text is being checked. */
  readonly problems: readonly Problem[] | undefined;
  readonly view: RefObject<EditorView | null>;
}

export function goToLine(view: EditorView | null, line: number): void {
  if (!view) return;
  const { doc } = view.state;
  view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
  view.focus();
}

export function Editor({ text, problems, view }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const firstText = useRef(text);
  useEffect(() => {
    const onSubmit = (): boolean => {
      void applyDraft();
      return true;
    };
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: firstText.current,
      extensions: [
        editorSetup({ label: 'Rules file', onChange: setDraft, onSubmit }),
        yaml(),
        lintGutter(),
        placeholder('Write rules in YAML here, or start from the example.'),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [view]);

  // A text from outside comes in as an edit, so that the editor's own undo brings the old one back.
  useEffect(() => {
    const state = view.current?.state;
    if (state && !state.doc.eq(state.toText(text)))
      view.current?.dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
  }, [text, view]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !problems) return;
    const { doc } = editor.state;
    const marks = problems.map(({ line, message }) => {
      const { to, text } = doc.line(Math.min(line, doc.lines));
      return { from: to - text.trimStart().length, to, message, severity: 'error' as const };
    });
    editor.dispatch(setDiagnostics(editor.state, marks));
  }, [problems, view]);

  return <div ref={parent} className="code-editor rules-editor" />;
}
