import { WRITERS } from '../../../src/testing/transcripts';
import { timeImporters } from '../importers';
import { FILLERS } from '../transcript-filler';
import { transcriptText } from '../transcript-work';

export const LOGS = Object.fromEntries(
  Object.entries(WRITERS).map(([format, write]) => [
    format,
    { text: (bytes) => transcriptText((steps, id) => write(steps, id).flatMap(FILLERS[format]), bytes) },
  ]),
);

export default (report) => timeImporters(report, LOGS);
