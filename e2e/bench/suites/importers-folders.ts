import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { against, MEGABYTES } from '../importers';
import { generated, yardstick } from '../measure';
import { LOGS as EFFECTS } from './importers-effects';
import { LOGS as TRANSCRIPTS } from './importers-transcripts';

/** Logs that come as many small files: the log, the lines in a file, and what is written of them. */
const FOLDERS = {
  'Claude Code transcripts': [TRANSCRIPTS['claude-code'], 75, (lines) => lines.join('\n')],
  'CloudTrail in gzip': [EFFECTS.cloudtrail, 50, (lines) => gzipSync(`{"Records":[${lines}]}`)],
};

export default async function importersFolders(report) {
  for (const [name, [log, length, contentOf]] of Object.entries(FOLDERS)) {
    const path = generated(`${name.replace(/\W+/g, '-')}-${MEGABYTES}MB.jsonl`, log.text(MEGABYTES * 1e6));
    const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
    const count = Math.ceil(lines.length / length);
    const folder = `${path}.parts`;
    mkdirSync(folder, { recursive: true });
    for (let n = 0; n < count; n++) {
      const part = `${folder}/${n}`;
      if (!existsSync(part)) writeFileSync(part, contentOf(lines.slice(n * length, (n + 1) * length)));
    }
    report(`${name}, ${MEGABYTES} MB in ${count} files`, against(await yardstick(path), [folder]), '3 P');
  }
}
