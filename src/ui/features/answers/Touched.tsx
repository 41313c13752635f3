import { type ReactNode, useState } from 'react';
import { formatCount } from '../../../engine/model/text';
import type { TouchedKind } from '../../../engine/views/answers/touched';
import { useCaseQuery } from '../../queries/case';
import { LogText } from '../../widgets/LogText';
import { Segmented } from '../../widgets/Segmented';
import { answerService, showChains } from './ask';
import { Reached } from './Reached';

const KINDS: Record<TouchedKind, string> = {
  file: 'Files',
  command: 'Commands',
  host: 'Hosts',
  resource: 'Other',
};
const ENDINGS = ['ran', 'refused', 'failed', 'unknown'] as const;
const LISTED = 200;

export function Touched(): ReactNode {
  const [kind, setKind] = useState<TouchedKind | 'all'>('all');
  const list = useCaseQuery(['touched'], () => answerService.touched()).data;
  const counts = Object.entries(list?.counts ?? {}).filter(([, count]) => count > 0) as [
    TouchedKind,
    number,
  ][];
  const total = counts.reduce((sum, [name, count]) => sum + (kind === 'all' || kind === name ? count : 0), 0);
  const things = list?.things.filter((thing) => kind === 'all' || thing.kind === kind).slice(0, LISTED) ?? [];
  return (
    <section className="stack" aria-label="What did it touch?">
      <div className="row answer-head">
        <h2>What did it touch?</h2>
        {counts.length > 1 && (
          <Segmented
            label="Kind"
            value={kind}
            options={[
              { value: 'all', label: 'All' },
              ...counts.map(([value, count]) => ({ value, label: `${KINDS[value]} ${formatCount(count)}` })),
            ]}
            onChange={setKind}
          />
        )}
      </div>
      {kind === 'all' && <Reached />}
      {list && total === 0 && <p className="muted">No tool call was read.</p>}
      {total > 0 && (
        <table className="table answer-table touched">
          <thead>
            <tr>
              <th>Access</th>
              <th>By the calls' own account</th>
              {ENDINGS.map((name) => (
                <th key={name} className="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {things.map((thing) => (
              <tr key={`${thing.kind} ${thing.first.key} ${thing.name}`}>
                <td>
                  <span className={thing.access === 'write' || thing.privilege ? 'tag accent' : 'tag'}>
                    {thing.privilege ?? (thing.access === 'unknown' ? 'call' : thing.access)}
                  </span>
                </td>
                <td>
                  <button
                    type="button"
                    className="link mono"
                    title={`Show the calls on this ${thing.kind}`}
                    onClick={() => void showChains(thing.filter)}
                  >
                    <LogText text={thing.name.replace(/\s+/g, ' ')} most={110} />
                  </button>
                </td>
                {ENDINGS.map((name) => (
                  <td key={name} className="number">
                    {thing[name] > 0 && formatCount(thing[name])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {total > things.length && (
        <p className="muted">
          And {formatCount(total - things.length)} more. Filter the chains, or use SQL, to find them.
        </p>
      )}
    </section>
  );
}
