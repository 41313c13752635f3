import { expect } from 'vitest';
import { Analysis } from '../engine/checks/analysis';
import { Evidence, tableOf } from '../engine/ingest/evidence';
import { blobHost } from '../engine/ingest/host';
import { describeChain } from '../engine/views/chain';
import { contractEvents } from '../engine/views/events';
import { summarise } from '../engine/views/summary';
import { jsonl } from './jsonl';

export { jsonl };

function inspect(table, profile, assumptions) {
  const analysis = new Analysis(table, profile, assumptions);
  const events = [...contractEvents(table)];
  return {
    analysis,
    events,
    of: (stage) => events.filter((event) => event.stage === stage),
    summary: summarise(analysis),
    chains: analysis.ordered().map((chain) => describeChain(analysis, chain)),
  };
}

/** Judges contract events that are in memory. */
export function judge(events, profile = 'auto', assumptions = {}) {
  const table = tableOf(events);
  expect(table.sources[0].problems).toEqual([]);
  return inspect(table, profile, assumptions);
}

/** Reads files, given by name as text or bytes, and checks that every record is accounted for. */
export async function load(files, { profile = 'auto', assumptions = {}, ...options } = {}) {
  const evidence = new Evidence(blobHost);
  evidence.options = options;
  await evidence.add(Object.entries(files).map(([name, content]) => ({ name, handle: new Blob([content]) })));
  const { sources } = evidence.table;
  for (const { records, used, ignored, rejected } of sources) {
    expect(Object.values(ignored).reduce((sum, count) => sum + count, used + rejected)).toBe(records);
  }
  return { evidence, sources, source: sources[0], ...inspect(evidence.table, profile, assumptions) };
}

/** What `convert` writes must be valid input with the same verdicts. */
export async function expectRoundTrip(loaded) {
  const outline = ({ chains }) =>
    chains
      .map(({ verdict, counts, missing, findings, faults }) =>
        JSON.stringify([
          verdict,
          counts,
          missing,
          findings.map(({ rule }) => rule),
          faults.map(({ fault }) => fault),
        ]),
      )
      .sort();
  const again = await load({ 'converted.jsonl': jsonl(loaded.events) });
  expect(again.source.problems).toEqual([]);
  expect(outline(again)).toEqual(outline(loaded));
}
