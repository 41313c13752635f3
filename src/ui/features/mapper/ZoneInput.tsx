import { type ComponentProps, type ReactNode, useId } from 'react';

const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

export function ZoneInput(props: ComponentProps<'input'>): ReactNode {
  const listId = useId();
  return (
    <>
      <input list={listId} placeholder="UTC, Europe/Berlin or +02:00" spellCheck={false} {...props} />
      <datalist id={listId}>
        {ZONES.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
