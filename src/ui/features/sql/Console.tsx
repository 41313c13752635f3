import './sql.css';
import type { EditorView } from '@codemirror/view';
import { BookmarkPlus, Download, Play, Square } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { counted, visible } from '../../../engine/model/text';
import { formatDuration } from '../../../engine/model/time';
import { keyLabel } from '../../shell/keys';
import { useCase } from '../../state/case';
import { useView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Empty } from '../../widgets/Empty';
import { type Answer, cancelQuery, exportCsv, runQuery, useConsole } from './console-state';
import { Editor, runEditor } from './Editor';
import { Library } from './Library';
import { leadsSomewhere, Results } from './Results';
import { SaveDialog } from './SaveDialog';
import { useTables } from './tables';
import { WhenLoaded } from './WhenLoaded';

function outline(answer: Answer, isStale: boolean, isOtherProfile: boolean): string {
  const { rows, isCut, ms, profile } = answer;
  return [
    isCut ? `The first ${counted(rows.length, 'row')}; the CSV has all` : counted(rows.length, 'row'),
    formatDuration(Math.round(ms)),
    isOtherProfile && `ran under ${profile}`,
    isStale
      ? 'the case has changed since'
      : rows.length > 0 && leadsSomewhere(answer) && 'a row opens its chain',
  ]
    .filter(Boolean)
    .join(' · ');
}

function Workspace(): ReactNode {
  const tables = useTables((state) => state.tables) ?? [];
  const { draft, activity, answer, error, wasCancelled } = useConsole();
  const isStale = useCase((state) => state.revision) !== answer?.revision;
  const isOtherProfile = useView((view) => view.profile) !== answer?.profile;
  const [isSaving, setIsSaving] = useState(false);
  const editor = useRef<EditorView>(null);
  const open = (sql: string): void => {
    editor.current?.dispatch({
      changes: { from: 0, to: editor.current.state.doc.length, insert: sql },
      selection: { anchor: 0 },
    });
    void runQuery(sql);
  };
  const insert = (name: string): void => {
    editor.current?.dispatch(editor.current.state.replaceSelection(name));
    editor.current?.focus();
  };
  const note = activity ?? (wasCancelled ? 'Cancelled.' : answer && outline(answer, isStale, isOtherProfile));
  return (
    <div className="with-side-list">
      <Library tables={tables} onOpen={open} onInsert={insert} />
      <div className="pane grow">
        <Editor tables={tables} view={editor} />
        <div className="toolbar">
          {activity ? (
            <Button icon={Square} onClick={cancelQuery}>
              Cancel
            </Button>
          ) : (
            <Button
              icon={Play}
              variant="primary"
              title={keyLabel('Mod+Enter')}
              disabled={!draft.trim()}
              onClick={() => editor.current && runEditor(editor.current)}
            >
              Run
            </Button>
          )}
          <span className="grow truncate muted" aria-live="polite" title={note}>
            {note}
          </span>
          <Button
            icon={BookmarkPlus}
            variant="quiet"
            disabled={!draft.trim()}
            onClick={() => setIsSaving(true)}
          >
            Save query
          </Button>
          <Button
            icon={Download}
            variant="quiet"
            disabled={!answer || activity !== undefined}
            onClick={() => answer && exportCsv(answer)}
          >
            Export CSV
          </Button>
        </div>
        {error !== undefined && (
          <pre className="callout violated sql-error" role="alert">
            {error.split('\n').map(visible).join('\n')}
          </pre>
        )}
        {answer && <Results answer={answer} isStale={isStale} />}
        {!answer && !activity && error === undefined && (
          <Empty title="Ask the case a question">
            {keyLabel('Mod+Enter')} runs the query. It can only read, and nothing leaves this machine.
          </Empty>
        )}
      </div>
      {isSaving && <SaveDialog sql={draft} onClose={() => setIsSaving(false)} />}
    </div>
  );
}

export default function Console(): ReactNode {
  return (
    <WhenLoaded>
      <Workspace />
    </WhenLoaded>
  );
}
