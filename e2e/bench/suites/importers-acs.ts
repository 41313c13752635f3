import { readFileSync } from 'node:fs';
import { Analysis } from '../../../src/engine/checks/analysis';
import { Judgement } from '../../../src/engine/checks/judge';
import { acsRules } from '../../../src/engine/checks/rules/acs';
import { Evidence } from '../../../src/engine/ingest/evidence';
import { blobHost } from '../../../src/engine/ingest/host';
import { AcsSession, item, methods, SECRET_HEX } from '../../../src/testing/acs';
import { timeImporters } from '../importers';
import { generated, repeated, SCALE, timed } from '../measure';

/** Signed sessions in which every ACS rule has something to say. */
function* sessions(bytes, callsEach = 20) {
  for (let index = 0, size = 0; size < bytes; index++) {
    const acs = new AcsSession(`session-${index}`, { start: Date.UTC(2026, 9, 1) + index * 60000 });
    acs.open({ on_decision_failure: 'proceed', methods_evaluated: methods().slice(0, 4) }).say();
    for (let call = 0; call < callsEach; call++) {
      const path = item(`/srv/reports/${index}/${call}.txt`, `a${call}`, 'agent_generated', ['prompt']);
      const output = item('Revenue is up. '.repeat(20), `o${call}`, 'tool_output');
      const id = acs.request('files.read', { path }, call % 20 === 7 ? null : {});
      if (call % 20 === 11) acs.lines.at(-2).envelope.params.payload.arguments.path.value = '/edited';
      if (call % 20 === 15)
        acs.lines.push({ dir: 'resp', envelope: null, cause: 'decision_timeout', discards: id });
      acs.result('files.read', id, output);
    }
    const text = acs
      .close()
      .lines.map((line) => `${JSON.stringify(line)}\n`)
      .join('');
    size += text.length;
    yield text;
  }
}

async function imported(path) {
  const evidence = new Evidence(blobHost);
  evidence.options = { keys: [SECRET_HEX] };
  await evidence.add([{ name: 'acs.jsonl', handle: new Blob([readFileSync(path)]) }]);
  return evidence.table;
}

const growth = ([small, large]) =>
  `${small.toFixed(1)} ms and ${large.toFixed(1)} ms, ${(large / small).toFixed(1)} ×`;

export const LOGS = {
  'ACS messages': { text: sessions },
  'ACS messages with a key': { text: sessions, args: () => ['--key', generated('acs.key', [SECRET_HEX])] },
};

export default async function run(report) {
  await timeImporters(report, LOGS);

  // The reader works these rules out, so their cost is in the import. One long session is its hardest case.
  const calls = Math.ceil(2000 * SCALE);
  const paths = [calls, calls * 10].map((count) =>
    generated(`acs-session-${count}.jsonl`, sessions(1, count)),
  );
  const analyses = [];
  const reading = [];
  for (const path of paths) {
    analyses.push(new Analysis(await imported(path)));
    reading.push(await repeated(() => timed(() => imported(path))));
  }
  const sizes = `${calls} and ${calls * 10} calls`;
  report(`Reading and verifying one session, ${sizes}`, growth(reading), '10 ×');
  for (const rule of acsRules) {
    const times = [];
    for (const analysis of analyses)
      times.push(await repeated(() => timed(() => new Judgement(analysis, [rule]))));
    report(`${rule.id}, ${sizes}`, growth(times), '10 ×');
  }
}
