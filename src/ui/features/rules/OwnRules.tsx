import type { EditorView } from '@codemirror/view';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { STARTER } from '../../../engine/checks/own/starter';
import { useCaseQuery } from '../../queries/case';
import { useView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { usePaced } from '../events/use-paced';
import { rulesService, setDraft, useRulesText } from './draft';
import { Editor, goToLine } from './Editor';
import { Matches } from './Matches';
import { Syntax } from './Syntax';

/** Long enough that a half-typed word is not called an error. */
const PAUSE_MS = 300;

function useAfterPause(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** The editor, with its rules tried on the case as they are typed. */
export function OwnRules(): ReactNode {
  const { text, applied } = useRulesText();
  const profile = useView((view) => view.profile);
  const settled = usePaced(useAfterPause(text), 'rule preview');
  const { data, isPlaceholderData } = useCaseQuery(['rule preview', settled], () =>
    rulesService.preview(settled),
  );
  const problems = settled === text && !isPlaceholderData ? data?.problems : undefined;
  const view = useRef<EditorView>(null);
  const isBlank = text.trim() === '';
  return (
    <div className="own-rules">
      <Editor text={text} problems={problems} view={view} />
      <div className="scroll" aria-busy={!problems}>
        {!problems && !isBlank && <span className="tag rules-busy">Counting…</span>}
        {profile !== 'auto' && !isBlank && (
          <p className="callout">
            Hypotheses, hosts and budgets run under Auto alone. These counts are Auto's.
          </p>
        )}
        {isBlank ? (
          <div className="stack pad rules-intro">
            <h3>Test your own hypotheses</h3>
            <p className="muted">
              Say what must be true of each action, and set trusted origins, aliases, allowed hosts and
              budgets. The same file works with <span className="mono">tracebind check --rules</span>.
            </p>
            <Button onClick={() => setDraft(STARTER)}>Start from an example</Button>
          </div>
        ) : (
          data && (
            <Matches
              preview={data}
              isApplied={settled === applied}
              onLine={(line) => goToLine(view.current, line)}
            />
          )
        )}
        <Syntax isOpen={isBlank} />
      </div>
    </div>
  );
}
