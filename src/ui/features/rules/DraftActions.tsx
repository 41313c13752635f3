import { Download, FolderOpen, Undo2 } from 'lucide-react';
import { type ChangeEvent, type ReactNode, useRef } from 'react';
import { MOST_RULES_BYTES } from '../../../engine/checks/own/names';
import { formatBytes } from '../../../engine/model/limits';
import { keyLabel } from '../../shell/keys';
import { tell } from '../../state/alerts';
import { Button } from '../../widgets/Button';
import { download } from '../../widgets/download';
import { applyDraft, setDraft, textOfFile, useRulesText } from './draft';

async function load({ target }: ChangeEvent<HTMLInputElement>): Promise<void> {
  const [file] = target.files ?? [];
  target.value = '';
  if (file?.size > MOST_RULES_BYTES)
    tell(`A rules file is at most ${formatBytes(MOST_RULES_BYTES)}.`, 'error');
  else if (file) setDraft(await textOfFile(file));
}

export function DraftActions(): ReactNode {
  const { text, applied } = useRulesText();
  const picker = useRef<HTMLInputElement>(null);
  const [isApplied, isBlank] = [text === applied, text.trim() === ''];
  return (
    <>
      <span className="grow" />
      {!(isApplied && isBlank) && (
        <span className={isApplied ? 'tag' : 'tag unverifiable'}>
          {isApplied ? 'Applied' : 'Draft, not applied'}
        </span>
      )}
      {!isApplied && (
        <Button icon={Undo2} variant="quiet" label="Discard the draft" onClick={() => setDraft(null)} />
      )}
      <Button icon={FolderOpen} onClick={() => picker.current?.click()}>
        Load
      </Button>
      <input ref={picker} type="file" hidden aria-label="Load a rules file" onChange={load} />
      <Button
        icon={Download}
        disabled={isBlank}
        onClick={() => download('rules.yaml', text, 'application/yaml')}
      >
        Save
      </Button>
      <Button variant="primary" disabled={isApplied} title={keyLabel('Mod+Enter')} onClick={applyDraft}>
        Apply
      </Button>
    </>
  );
}
