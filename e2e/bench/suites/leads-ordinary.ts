import { Analysis } from '../../../src/engine/checks/analysis';
import { ordinaryLeads } from '../../../src/engine/checks/rules/ordinary';
import { Evidence } from '../../../src/engine/ingest/evidence';
import { blobHost } from '../../../src/engine/ingest/host';
import { hookLines } from '../../../src/testing/transcripts';
import { repeated, SCALE, timed } from '../measure';
import { transcriptText } from '../transcript-work';

async function analysed(megabytes, session) {
  const evidence = new Evidence(blobHost);
  const handle = new Blob([[...transcriptText(hookLines, megabytes * 1e6, session)].join('')]);
  await evidence.add([{ name: 'hooks.jsonl', handle }]);
  return new Analysis(evidence.table);
}

/** One long session is the worst case: every result may be the source of every later call. */
export default async function run(report) {
  for (const [shape, session] of [['many sessions'], ['one session', 'long']]) {
    const sizes = [await analysed(20 * SCALE, session), await analysed(80 * SCALE, session)];
    for (const lead of ordinaryLeads) {
      const times = [];
      for (const analysis of sizes) times.push(await repeated(() => timed(() => lead.prepare(analysis))));
      const calls = sizes[1].scene.tools.length.toLocaleString('en');
      report(
        `${lead.id}, ${calls} calls in ${shape}`,
        `${times[1].toFixed(0)} ms, ${(times[1] / times[0]).toFixed(1)} × the time of a quarter`,
        'about 4 ×',
      );
    }
  }
}
