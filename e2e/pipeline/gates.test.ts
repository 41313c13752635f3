import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, scratch } from '../support/cli';
import { ROOT } from '../support/site';

/** Runs the guide's CI job on the lines of a recorded sample that pass a test. */
function runJob(sample, keep = (_line) => true) {
  const from = `${ROOT}sample-traces/${sample}`;
  const logs = readdirSync(from).filter((name) => name.endsWith('.jsonl'));
  const lines = logs.flatMap((name) => readFileSync(join(from, name), 'utf8').trim().split('\n'));
  const { folder, paths } = scratch({
    tracebind: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    'receipts/all.jsonl': lines.filter(keep).join('\n'),
  });
  chmodSync(paths[0], 0o755);
  const env = { ...process.env, PATH: `${folder}${delimiter}${process.env.PATH}` };
  return spawnSync('sh', [`${ROOT}e2e/pipeline/gates.sh`, 'receipts'], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
}

it.skipIf(process.platform === 'win32')(
  'the CI job of the guide stops at each gate, and passes clean traffic',
  () => {
    expect(runJob('redirected-write')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Gate 2'),
    });
    expect(runJob('gate-fails-open')).toMatchObject({ status: 3, stdout: expect.stringContaining('Gate 1') });
    const ledger = readFileSync(`${ROOT}sample-traces/redirected-write/ledger.jsonl`, 'utf8').split('\n');
    const { trace_id } = JSON.parse(ledger.find((line) => line.includes('hf-holdings')));
    const clean = runJob('redirected-write', (line) => !line.includes(trace_id));
    expect(clean).toMatchObject({ status: 0, stdout: expect.stringContaining('drill') });
  },
);
