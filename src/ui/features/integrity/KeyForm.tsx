import { FileKey, KeyRound } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { counted } from '../../../engine/model/text';
import { tellFailure } from '../../state/alerts';
import { useCase } from '../../state/case';
import { Button } from '../../widgets/Button';
import { addKeys, keyText, setKeys } from './keys';

export function KeyForm(): ReactNode {
  const held = useCase((state) => state.readOptions.keys?.length ?? 0);
  const [typed, setTyped] = useState('');
  const [isBusy, setBusy] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const run = (change: () => Promise<void>): void => {
    setBusy(true);
    change()
      .catch((error) => tellFailure('check the signatures', error))
      .finally(() => setBusy(false));
  };
  const submit = (): void => {
    if (!typed.trim() || isBusy) return;
    run(() => addKeys([typed]));
    setTyped('');
  };
  // There is no form element, so that a browser does not offer to save the key as a password.
  return (
    <div className="toolbar key-form">
      <input
        type="password"
        autoComplete="off"
        aria-label="Signing secret or public key"
        placeholder="Signing secret or public key"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && submit()}
      />
      <Button icon={KeyRound} variant="primary" disabled={isBusy || !typed.trim()} onClick={submit}>
        {isBusy ? 'Checking…' : 'Check signatures'}
      </Button>
      <Button icon={FileKey} disabled={isBusy} onClick={() => picker.current?.click()}>
        Key file…
      </Button>
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        aria-label="Key files"
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          target.value = '';
          run(async () => addKeys(await Promise.all(files.map(keyText))));
        }}
      />
      <span className="muted grow">
        {held > 0 ? `${counted(held, 'key')} in memory` : 'A key stays in memory'}, never saved or exported.
      </span>
      {held > 0 && (
        <Button disabled={isBusy} onClick={() => run(() => setKeys([]))}>
          Stop using {held > 1 ? 'them' : 'it'}
        </Button>
      )}
    </div>
  );
}
