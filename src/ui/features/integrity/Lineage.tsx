import './integrity.css';
import type { ReactNode } from 'react';
import { asObject } from '../../../engine/model/json';
import { visible } from '../../../engine/model/text';
import type { ChainDetail, RecordDetail } from '../../../engine/views/chain';
import { LogText } from '../../widgets/LogText';
import { SourceLink } from '../../widgets/SourceLink';
import { layOut, type Placed, type Trust } from './layout';

const ROW_HEIGHT = 76;
const LEAST_COLUMN_WIDTH = 210;
/** The share of a column that lies between its boxes and the next column's. */
const GAP = 0.16;

const TRUST_TAGS: Record<Trust, [tone: string, text: string]> = {
  trusted: ['accent', 'trusted'],
  untrusted: ['lead', '! untrusted'],
  unknown: ['', '? unknown'],
};

const HOOK_NOUNS = new Map<string | undefined, string>([
  ['sessionStart', 'Intent'],
  ['userMessage', 'Message'],
  ['knowledgeRetrieval', 'Lookup'],
  ['memoryContextRetrieval', 'Recalled memory'],
  ['memoryStore', 'Stored memory'],
  ['toolCallRequest', 'Earlier argument'],
  ['toolCallResult', 'Tool result'],
  ['postCompact', 'Summary'],
]);

function Value({ node, call }: { node: Placed; call: RecordDetail }): ReactNode {
  const { id, field, hook, origin, source, excerpt, from, isArgument, isCited, record, trust } = node;
  const [tone, word] = TRUST_TAGS[trust];
  const place = isArgument ? call : call.related[record ?? -1];
  const step = hook?.replace('steps/', '');
  const title = visible((isArgument ? field : (HOOK_NOUNS.get(step) ?? step)) ?? id);
  const about = hook
    ? visible([origin ?? 'no origin', source].filter(Boolean).join(' · '))
    : 'not in this file';
  return (
    <>
      <div className="row">
        <strong className="truncate grow" title={title}>
          {title}
        </strong>
        {isCited && (
          <span className="tag" title="The verdict names this value as a reason">
            cited
          </span>
        )}
        <span className={`tag ${tone}`}>{word}</span>
      </div>
      <div className="truncate mono" title={visible(excerpt ?? '')}>
        {excerpt ? <LogText text={excerpt} /> : '\u00a0'}
      </div>
      <div className="row">
        <span className="truncate grow muted" title={about}>
          {about}
        </span>
        {place && <SourceLink to={place} />}
      </div>
      <span className="unseen">
        {visible(`Id ${id}${from.length > 0 ? `, derived from ${from.join(', ')}` : ''}.`)}
      </span>
    </>
  );
}

/** Where each argument of the chain's call came from, by the provenance that the agent recorded. */
export default function Lineage({ chain }: { chain: ChainDetail }): ReactNode {
  const records = chain.events.tool.flatMap((tool) => [tool, ...tool.witnesses]);
  const call = records.find(({ event }) => asObject(event.details).lineage);
  const nodes = layOut(call?.event.details);
  if (!call || nodes.length === 0) return null;

  const [columns, rows] = (['column', 'row'] as const).map(
    (axis) => 1 + Math.max(...nodes.map((node) => node[axis])),
  );
  const width = columns - GAP;
  const percent = (length: number): string => `${(100 * length) / width}%`;
  const middle = ({ row }: Placed): number => row * ROW_HEIGHT + (ROW_HEIGHT - 8) / 2;
  const edges = nodes.flatMap((to) =>
    nodes
      .filter(({ id, column }) => to.from.includes(id) && column < to.column)
      .map((from) => ({ from, to })),
  );
  return (
    <section className="stack" aria-label="Where the arguments came from">
      <h3 className="section-title">Where the arguments came from</h3>
      <div className="lineage-scroll">
        <div
          className="lineage-plot"
          style={{
            height: rows * ROW_HEIGHT - 8,
            minWidth: width * LEAST_COLUMN_WIDTH,
            maxWidth: width * 2 * LEAST_COLUMN_WIDTH,
          }}
        >
          <svg viewBox={`0 0 ${width} ${rows * ROW_HEIGHT - 8}`} preserveAspectRatio="none" aria-hidden>
            {edges.map(({ from, to }) => {
              // It leaves along the gap under its own row, so that it does not seem to pass through other boxes.
              const [start, end] = [from.column + 1 - GAP, to.column];
              const [y, lane] = [
                middle(to),
                to.column - from.column > 1 ? middle(from) + ROW_HEIGHT / 2 : undefined,
              ];
              const bend = (x: number, a: number, b: number): string =>
                `C${x + GAP / 2} ${a} ${x + GAP / 2} ${b} ${x + GAP} ${b}`;
              const path = lane
                ? `${bend(start, middle(from), lane)} H${end - GAP} ${bend(end - GAP, lane, y)}`
                : bend(start, middle(from), y);
              return (
                <path
                  key={`${from.column} ${from.row} ${to.column} ${to.row}`}
                  className={from.trust}
                  d={`M${start} ${middle(from)} ${path}`}
                />
              );
            })}
          </svg>
          <ul>
            {nodes.map((node) => (
              <li
                key={`${node.column} ${node.row}`}
                className={node.hook ? node.trust : 'absent'}
                style={{
                  left: percent(node.column),
                  top: node.row * ROW_HEIGHT,
                  width: percent(1 - GAP),
                  height: ROW_HEIGHT - 8,
                }}
              >
                <Value node={node} call={call} />
              </li>
            ))}
          </ul>
        </div>
      </div>
      <p className="muted">
        Sources are on the left and the call’s arguments on the right, as the agent itself recorded them.
        Untrusted data in an argument is no violation.
        {asObject(call.event.details).lineage_cut === true && ' Only the nearest sources are drawn.'}
      </p>
    </section>
  );
}
