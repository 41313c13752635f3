import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/cli';
import { ROOT } from '../support/site';
import { INCIDENTS, provenanceOf } from './incidents';
import { runPipeline } from './run';

for (const [index, incident] of INCIDENTS.entries()) {
  const { name, title, story, scenarios, transport, evidence } = incident;
  const { folder } = scratch();
  try {
    const recording = await runPipeline(folder, scenarios, transport);
    const sample = join(ROOT, 'sample-traces', name);
    rmSync(sample, { recursive: true, force: true });
    cpSync(recording[evidence], sample, { recursive: true });
    const note = { title, story, provenance: provenanceOf(incident), order: index + 1 };
    writeFileSync(join(sample, 'incident.json'), `${JSON.stringify(note, null, 2)}\n`);
    console.log(`Recorded sample-traces/${name}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
