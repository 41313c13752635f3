import { Command } from 'cmdk';
import type { ReactNode } from 'react';
import { Dialog } from '../widgets/Dialog';
import { allCommands, currentCommands, useOverlay } from './commands';
import { keyLabel } from './keys';

const close = (): void => useOverlay.setState({ open: undefined });

function Palette(): ReactNode {
  return (
    <Dialog title="Commands" onClose={close}>
      <Command className="palette" label="Find a command" loop>
        <Command.Input placeholder="Type a command" data-autofocus />
        <Command.List>
          <Command.Empty>No command has that name.</Command.Empty>
          {currentCommands().map(({ title, key, run }) => (
            <Command.Item
              key={title}
              value={title}
              onSelect={() => {
                close();
                // After the dialog has given the focus back, so that a command can move it.
                setTimeout(run);
              }}
            >
              {title}
              {key && <kbd>{keyLabel(key)}</kbd>}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}

function Keys(): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" width={760} onClose={close}>
      <dl className="key-list">
        {allCommands().map(
          ({ title, key }) =>
            key && (
              <div key={key}>
                <dt>
                  <kbd>{keyLabel(key)}</kbd>
                </dt>
                <dd>{title}</dd>
              </div>
            ),
        )}
      </dl>
    </Dialog>
  );
}

export default function Overlays({ open }: { open: 'palette' | 'keys' }): ReactNode {
  return open === 'palette' ? <Palette /> : <Keys />;
}
