import { Clock, TableProperties } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { createPortal } from 'react-dom';
import { NOT_UTF8 } from '../../../engine/ingest/bytes';
import { isEmptyFile } from '../../../engine/ingest/detect';
import { MAPPED_PREFIX } from '../../../engine/ingest/formats/mapped/ids';
import { SHIPPED_MAPPINGS } from '../../../engine/ingest/formats/mapped/shipped';
import type { Source } from '../../../engine/model/source';
import { useCase } from '../../state/case';
import { Button } from '../../widgets/Button';
import { lazy } from '../../widgets/lazy';
import { asksForZone, ZoneDialog } from './ZoneDialog';

const MapperDialog = lazy(() => import('./MapperDialog'));

export default function SourceActions({ source }: { source: Source }): ReactNode {
  const [open, setOpen] = useState<'mapper' | 'zone'>();
  const zone = useCase((state) => state.readOptions.zone);
  const close = (): void => setOpen(undefined);
  const isUnknown = source.format === 'unknown' && !isEmptyFile(source) && source.error !== NOT_UTF8;
  const isMapped =
    source.format.startsWith(MAPPED_PREFIX) || SHIPPED_MAPPINGS.some(({ name }) => name === source.format);
  const isMisread = !isMapped && source.used === 0 && source.rejected > 0;
  const needsZone = asksForZone(source);
  return (
    <>
      {(needsZone || zone) && (
        <Button
          icon={Clock}
          label="Set the time zone"
          variant={needsZone ? 'primary' : 'quiet'}
          onClick={() => setOpen('zone')}
        >
          {needsZone && 'Set the time zone'}
        </Button>
      )}
      {(isUnknown || isMapped || isMisread) && (
        <Button
          icon={TableProperties}
          variant={isUnknown ? 'primary' : 'plain'}
          onClick={() => setOpen('mapper')}
        >
          {isMapped ? 'Edit mapping' : 'Map fields'}
        </Button>
      )}
      {/* Outside the table of sources, whose styles would reach into the dialog's own tables. */}
      {createPortal(
        <>
          {open === 'zone' && <ZoneDialog onClose={close} />}
          {open === 'mapper' && <MapperDialog source={source} onClose={close} />}
        </>,
        document.body,
      )}
    </>
  );
}
