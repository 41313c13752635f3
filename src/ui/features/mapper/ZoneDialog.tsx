import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import type { Source } from '../../../engine/model/source';
import { useSummary } from '../../queries/case';
import { setReadOptions, useCase } from '../../state/case';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { mapperService } from './mappings';
import { ZoneInput } from './ZoneInput';

/** Every reader that lacks a zone names the option that gives one. */
export function asksForZone({ problems, notices }: Source): boolean {
  return [...problems.map(({ cause }) => cause), ...notices.map(({ sentence }) => sentence)].some((text) =>
    text.includes('--zone'),
  );
}

/** The page's `--zone`. */
export function ZoneDialog({ onClose }: { onClose: () => void }): ReactNode {
  const sources = useSummary()?.sources ?? [];
  const current = useCase((state) => state.readOptions.zone);
  const [typed, setTyped] = useState(current ?? '');
  const formId = useId();
  const { mutate, error, isPending } = useMutation({
    async mutationFn(): Promise<void> {
      const zone = typed.trim() || undefined;
      if (zone) await mapperService.checkZone(zone);
      // Any source may have used the earlier zone.
      const affected = current ? sources : sources.filter(asksForZone);
      await setReadOptions(
        { zone },
        affected.map(({ id }) => id),
      );
    },
    onSuccess: onClose,
  });
  const footer = (
    <Button variant="primary" type="submit" form={formId} disabled={isPending}>
      {isPending ? 'Reading…' : 'Read again'}
    </Button>
  );
  return (
    <Dialog title="Time zone" footer={footer} onClose={onClose}>
      <form
        id={formId}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          mutate();
        }}
      >
        <p>It applies to every time in this case that names no zone, or an ambiguous one such as CST.</p>
        <ZoneInput
          aria-label="Time zone"
          data-autofocus
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        {error && (
          <p className="callout violated" role="alert">
            {error.message}
          </p>
        )}
      </form>
    </Dialog>
  );
}
