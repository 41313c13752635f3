import './cases.css';
import { formatDistanceToNowStrict } from 'date-fns/formatDistanceToNowStrict';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { formatBytes } from '../../../engine/model/limits';
import { counted, visible } from '../../../engine/model/text';
import { Button } from '../../widgets/Button';
import { ConfirmDelete } from './ConfirmDelete';
import { reopenCase } from './load';
import { type About, type Listed, listCases, onStoreChange } from './store';

const MINUTE_MS = 60_000;

function ago(time: string): string {
  return Date.now() - Date.parse(time) < MINUTE_MS ? 'just now' : `${formatDistanceToNowStrict(time)} ago`;
}

function facts({ created, updated, files, size, keepUntil }: About): string {
  const parts = [
    `Started ${ago(created)}`,
    ago(updated) !== ago(created) && `changed ${ago(updated)}`,
    `${counted(files, 'file')}, ${formatBytes(size)}`,
    keepUntil && `kept until ${keepUntil}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

const titleOf = ({ about }: Listed): string => visible(about?.title ?? 'A case that cannot be opened');

export default function CaseList(): ReactNode {
  const [cases, setCases] = useState<readonly Listed[]>([]);
  const [doomed, setDoomed] = useState<Listed>();
  useEffect(() => {
    let newest = 0;
    const refresh = async (): Promise<void> => {
      const turn = ++newest;
      const listed = await listCases().catch(() => []);
      if (turn === newest) setCases(listed.filter(({ about, problem }) => about || problem));
    };
    void refresh();
    return onStoreChange(refresh);
  }, []);
  if (cases.length === 0) return null;
  return (
    <section className="stack" aria-labelledby="cases-title">
      <h2 id="cases-title" className="section-title">
        Your cases
      </h2>
      <ul className="start-list case-list">
        {cases.map((listed) => (
          <li key={listed.id}>
            <button type="button" onClick={() => void reopenCase(listed.id)}>
              <strong className="truncate">{titleOf(listed)}</strong>
              <span className="muted start-story">
                {listed.about ? facts(listed.about) : `Because ${listed.problem}.`}
              </span>
            </button>
            <span>
              <Button
                icon={Trash2}
                variant="quiet"
                label={`Delete ${titleOf(listed)}`}
                onClick={() => setDoomed(listed)}
              />
            </span>
          </li>
        ))}
      </ul>
      {doomed && (
        <ConfirmDelete id={doomed.id} title={titleOf(doomed)} onClose={() => setDoomed(undefined)} />
      )}
    </section>
  );
}
