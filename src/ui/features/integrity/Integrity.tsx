import './integrity.css';
import { type ReactNode, useState } from 'react';
import type { Source } from '../../../engine/model/source';
import { formatCount, visible } from '../../../engine/model/text';
import { useSummary } from '../../queries/case';
import { Button } from '../../widgets/Button';
import { SourceLink } from '../../widgets/SourceLink';
import { KeyForm } from './KeyForm';
import { CHECKS, countsOf, isAcs } from './states';

const STATES = [
  { state: 'valid', title: 'Valid', tone: 'verified', mark: '✓' },
  { state: 'broken', title: 'Broken', tone: 'violated', mark: '✕' },
  { state: 'unchecked', title: 'Present, not checked', tone: 'unverifiable', mark: '?' },
  { state: 'unknown', title: 'Unknown recipe', tone: 'unverifiable', mark: '?' },
] as const;
const STEP = 50;
const LISTED_NOTES = 5;

function Counts({ source, rule }: { source: Source; rule: string }): ReactNode {
  const counts = countsOf(source, rule);
  if (!counts) {
    return (
      <td colSpan={STATES.length} className="muted">
        None in this file, so nothing vouches for it.
      </td>
    );
  }
  return STATES.map(({ state, tone, mark }) => (
    <td key={state} className="number">
      <span className={counts[state] > 0 ? `tag ${tone}` : 'muted'}>
        {counts[state] > 0 && <span aria-hidden>{mark}</span>}
        {formatCount(counts[state])}
      </span>
    </td>
  ));
}

function SourceRows({ source }: { source: Source }): ReactNode {
  const { id: sourceId, name: file, notices } = source;
  const notes = notices.filter(({ rule, counts }) => !counts && CHECKS.some((check) => check.rule === rule));
  return (
    <tbody>
      {CHECKS.map(({ rule, title }, index) => (
        <tr key={rule}>
          {index === 0 && (
            <th scope="rowgroup" rowSpan={CHECKS.length + Math.sign(notes.length)}>
              {visible(file)}
            </th>
          )}
          <th scope="row">{title}</th>
          <Counts source={source} rule={rule} />
        </tr>
      ))}
      {notes.length > 0 && (
        <tr>
          <td colSpan={STATES.length + 1} className="muted">
            {notes.slice(0, LISTED_NOTES).map(({ sentence, at }) => (
              <p key={sentence}>
                {visible(sentence)} {at && <SourceLink to={{ sourceId, file, ...at }} />}
              </p>
            ))}
            {notes.length > LISTED_NOTES && <p>Sources lists the other notes.</p>}
          </td>
        </tr>
      )}
    </tbody>
  );
}

/** The state of every signature and chain link, by file, and the place to supply a key. */
export default function Integrity(): ReactNode {
  const summary = useSummary();
  const [listed, setListed] = useState(STEP);
  const broken = (source: Source): number =>
    CHECKS.reduce((sum, { rule }) => sum + (countsOf(source, rule)?.broken ?? 0), 0);
  const sources = (summary?.sources ?? []).filter(isAcs).sort((a, b) => broken(b) - broken(a));
  const limits = CHECKS.map(({ rule, title }) => [
    title,
    summary?.rules.find(({ id }) => id === rule)?.limits,
  ]).filter(([, text]) => text);
  return (
    <>
      <KeyForm />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard. */}
      <section className="scroll" tabIndex={0} aria-label="Signatures and audit chains">
        <table className="table integrity" aria-label="Integrity">
          <thead>
            <tr>
              <th>File</th>
              <th>Check</th>
              {STATES.map(({ title }) => (
                <th key={title} className="number">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          {sources.slice(0, listed).map((source) => (
            <SourceRows key={source.id} source={source} />
          ))}
        </table>
        <div className="stack pad integrity-limits">
          {sources.length > listed && (
            <Button onClick={() => setListed(listed * 2)}>
              Show more files ({formatCount(sources.length - listed)} left)
            </Button>
          )}
          {limits.length > 0 && <h3 className="section-title">What these checks do not prove</h3>}
          {limits.map(([title, text]) => (
            <p key={title}>
              <strong>{title}.</strong> {text}
            </p>
          ))}
        </div>
      </section>
    </>
  );
}
