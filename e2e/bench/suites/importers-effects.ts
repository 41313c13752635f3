import { Analysis } from '../../../src/engine/checks/analysis';
import { Evidence } from '../../../src/engine/ingest/evidence';
import { blobHost } from '../../../src/engine/ingest/host';
import { fold, reconstruct } from '../../../src/engine/reconstruct';
import { LINES, time, trailRecord, uuid } from '../effect-logs';
import { linesOf, timeImporters } from '../importers';
import { repeated, SCALE, timed } from '../measure';

export const LOGS = Object.fromEntries(
  Object.entries(LINES).map(([format, line]) => [
    format,
    { text: linesOf(line), jsonLines: line(0).startsWith('{') ? undefined : linesOf(LINES['envoy-json']) },
  ]),
);

/** A call for every fifth record, each one a write. Half echo their request id, and half are only alike. */
async function tieCase(calls) {
  const call = (n) => ({
    schema_version: '1',
    event_id: `call-${n}`,
    stage: 'tool',
    source_format: 'constructed',
    vocabulary: 'agent',
    timestamp: time(n * 50),
    ended_at: time(n * 50 + 20),
    operation: 'Bash',
    arguments: JSON.stringify({ command: `aws s3 rm s3://orders/2026/${n * 50}.json` }),
    output: n % 2 ? `done, request ${uuid(n * 100)}` : 'done',
  });
  const file = (name, length, record) => ({
    name,
    handle: new Blob(Array.from({ length }, (_, n) => `${JSON.stringify(record(n))}\n`)),
  });
  const evidence = new Evidence(blobHost);
  await evidence.add([
    file('calls', calls, call),
    file('trail', calls * 5, (n) => trailRecord(n * 10 + (n % 5 ? 1 : 0))),
  ]);
  const { linking, scene } = new Analysis(evidence.table, 'auto');
  const tied = scene.effects.filter((row) => linking.cause.parent[row] >= 0).length;
  if (tied !== calls) throw new Error(`${tied} effects were tied to ${calls} calls`);
  return repeated(() => timed(() => reconstruct(fold(evidence.table), 'auto')));
}

export default async function run(report) {
  await timeImporters(report, LOGS);
  const calls = Math.ceil(4000 * SCALE);
  const [small, large] = [await tieCase(calls), await tieCase(calls * 10)];
  report(`ties, ${calls} calls and ${calls * 5} records`, `${Math.round(small)} ms`);
  report('ties, ten times that', `${Math.round(large)} ms, ${(large / small).toFixed(1)} ×`, 'about 10 ×');
}
