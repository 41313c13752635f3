import './sources.css';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatBytes } from '../../../engine/model/limits';
import type { Source } from '../../../engine/model/source';
import { counted, formatCount, visible } from '../../../engine/model/text';
import { useCaseQuery, useSummary } from '../../queries/case';
import { evidenceService } from '../../queries/services';
import { tellFailure } from '../../state/alerts';
import { inspect } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { SourceLink } from '../../widgets/SourceLink';
import { Slot } from '../Slot';
import { removeFile } from './remove';

const STEP = 50;

function Details({ source }: { source: Source }): ReactNode {
  const [listed, setListed] = useState(5);
  const { id: sourceId, name: file, error, problems, notices, ignored, rejected } = source;
  const reasons = Object.entries(ignored).sort(([, a], [, b]) => b - a);
  const unlisted = Math.max(0, problems.length - listed) + Math.max(0, notices.length - listed);
  return (
    <ul className="source-details">
      {error && (
        <li>
          <span className="tag unverifiable">not read</span> {visible(error)}
        </li>
      )}
      {problems.slice(0, listed).map((problem) => (
        <li key={`${problem.offset} ${problem.cause}`}>
          <span className="tag unverifiable">rejected</span>{' '}
          <SourceLink to={{ sourceId, file, ...problem }} /> {visible(problem.cause)}
        </li>
      ))}
      {notices.slice(0, listed).map(({ sentence, at }) => (
        <li key={`${at?.offset} ${sentence}`}>
          <span className="tag accent">note</span> {at && <SourceLink to={{ sourceId, file, ...at }} />}{' '}
          {visible(sentence)}
        </li>
      ))}
      {unlisted > 0 && (
        <li>
          <button type="button" className="link" onClick={() => setListed(listed + STEP)}>
            Show more ({formatCount(unlisted)} left)
          </button>
        </li>
      )}
      {unlisted === 0 && rejected > problems.length && (
        <li className="muted">{counted(rejected - problems.length, 'more rejection')}, not listed.</li>
      )}
      {reasons.length > 0 && (
        <li className="muted">
          Ignored: {reasons.map(([reason, count]) => `${visible(reason)} (${formatCount(count)})`).join(', ')}
        </li>
      )}
    </ul>
  );
}

function ConfirmRemoval({ source, onClose }: { source: Source; onClose: () => void }): ReactNode {
  const remove = (): void => {
    onClose();
    inspect(undefined);
    removeFile(source.id).catch((error) => tellFailure('remove the file', error));
  };
  const footer = (
    <>
      <Button onClick={onClose}>Keep it</Button>
      <Button variant="primary" onClick={remove}>
        Remove
      </Button>
    </>
  );
  return (
    <Dialog title="Remove this file from the case?" footer={footer} onClose={onClose}>
      <p>
        The {counted(source.events, 'event')} of <span className="mono">{visible(source.name)}</span> will
        leave the case. The file on your disk is not touched.
      </p>
    </Dialog>
  );
}

/** Every file, and what became of each of its records. */
export default function Sources(): ReactNode {
  const all = useSummary()?.sources ?? [];
  const hashes = useCaseQuery(['hashes'], () => evidenceService.hashes()).data;
  const [listed, setListed] = useState(STEP);
  const [leaving, setLeaving] = useState<Source>();
  const trouble = ({ error, rejected }: Source): number => (error ? 2 : Math.sign(rejected));
  const sources = all.toSorted((a, b) => trouble(b) - trouble(a));
  return (
    <div className="scroll">
      <table className="table sources" aria-label="Sources">
        <thead>
          <tr>
            <th>File</th>
            <th>Format</th>
            {['Records', 'Used', 'Ignored', 'Rejected', 'Events'].map((title) => (
              <th key={title} className="number">
                {title}
              </th>
            ))}
            <th>
              <span className="unseen">Actions</span>
            </th>
          </tr>
        </thead>
        {sources.slice(0, listed).map((source) => {
          const { id, name, size, format, records, used, rejected, events } = source;
          return (
            <tbody key={id}>
              <tr>
                <th scope="row">{visible(name)}</th>
                <td>{format}</td>
                {Object.entries({ records, used, ignored: records - used - rejected, rejected, events }).map(
                  ([column, count]) => (
                    <td key={column} className="number">
                      {formatCount(count)}
                    </td>
                  ),
                )}
                <td rowSpan={2}>
                  <div className="row source-actions">
                    <Slot name="sourceActions" source={source} />
                    <Button
                      icon={Trash2}
                      variant="quiet"
                      label={`Remove ${visible(name)}`}
                      onClick={() => setLeaving(source)}
                    />
                  </div>
                </td>
              </tr>
              <tr>
                <td colSpan={7}>
                  <Details source={source} />
                  <div className="mono muted source-hash">
                    {formatBytes(size)} · SHA-256 {hashes?.[id] ?? 'is being computed…'}
                  </div>
                </td>
              </tr>
            </tbody>
          );
        })}
      </table>
      {sources.length > listed && (
        <div className="pad">
          <Button onClick={() => setListed(listed * 2)}>
            Show more files ({formatCount(sources.length - listed)} left)
          </Button>
        </div>
      )}
      {leaving && <ConfirmRemoval source={leaving} onClose={() => setLeaving(undefined)} />}
    </div>
  );
}
