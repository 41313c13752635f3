import { WRITERS } from '../../../src/testing/transcripts';
import { generated, SCALE, timeCommand, yardstick } from '../measure';
import { FILLERS } from '../transcript-filler';
import { transcriptText } from '../transcript-work';

export default async function run(report) {
  const megabytes = 200 * SCALE;
  for (const [format, write] of Object.entries(WRITERS)) {
    const path = generated(
      `${format}-${megabytes}.jsonl`,
      transcriptText((steps, id) => write(steps, id).flatMap(FILLERS[format]), megabytes * 1e6),
    );
    const [time, parse] = [await timeCommand(['check', path]), await yardstick(path)];
    report(
      `check, ${format}, ${megabytes} MB`,
      `${(time / 1000).toFixed(2)} s, ${(time / parse).toFixed(1)} P`,
      '3 P',
    );
  }
}
