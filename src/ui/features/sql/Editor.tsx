import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { sql } from '@codemirror/lang-sql';
import { EditorView } from '@codemirror/view';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import type { TableInfo } from '../../../sql/table';
import { editorSetup } from '../../widgets/code-editor';
import { runQuery, useConsole } from './console-state';
import { DUCKDB } from './dialect';

/** Runs the selection if there is one, else everything. */
export function runEditor({ state }: EditorView): boolean {
  const { from, to } = state.selection.main;
  void runQuery(state.sliceDoc(from, to).trim() || undefined);
  return true;
}

interface Props {
  readonly tables: readonly TableInfo[];
  readonly view: RefObject<EditorView | null>;
}

export function Editor({ tables, view }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  // Names and types are the same for every case, so the editor need not be made again when the tables are.
  const schema = useRef(tables);
  useEffect(() => {
    const options = ({ columns }: TableInfo): Completion[] =>
      columns.map(({ name, type, about }) => ({
        label: name,
        type: 'property',
        boost: 1,
        detail: type,
        info: about,
      }));
    const anyColumn = new Map(
      schema.current
        .toReversed()
        .flatMap(options)
        .map((option) => [option.label, option]),
    );
    // The library offers a table's columns only after its name and a dot.
    const completeColumn = (context: CompletionContext): CompletionResult | null => {
      const word = context.matchBefore(/[\w.']+/);
      if (!word || !/^[a-z]\w*$/i.test(word.text)) return null;
      return { from: word.from, options: [...anyColumn.values()], validFor: /^\w*$/ };
    };
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: useConsole.getState().draft,
      extensions: [
        editorSetup({
          label: 'SQL query',
          onSubmit: runEditor,
          onChange: (draft) => useConsole.setState({ draft }),
        }),
        sql({
          dialect: DUCKDB,
          keywordCompletion: (word, type) => ({
            label: type === 'variable' ? word : word.toUpperCase(),
            type,
          }),
          schema: Object.fromEntries(schema.current.map((table) => [table.name, options(table)])),
        }),
        DUCKDB.language.data.of({ autocomplete: completeColumn }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [view]);
  return <div ref={parent} className="code-editor sql-editor" />;
}
