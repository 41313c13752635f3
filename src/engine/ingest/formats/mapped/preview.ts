import type { Problem } from '../../../model/source';
import { BatchBuilder } from '../../batch';
import { Collector } from '../../collector';
import type { Ignored, ImportedEvent, JsonRecord, Output, TextRecord } from '../../format';
import { TextFramer } from '../../framing/text';
import type { Head } from '../../head';
import { mappingFormat } from './format';
import { SAMPLE_RECORDS } from './sample';
import type { Mapping } from './schema';

/** What a mapping makes of the first records of a file. */
export interface Preview {
  readonly mapping: Mapping;
  /** Whether the mapping recognises the file. If not, it would not be used for it. */
  readonly fits: boolean;
  readonly records: number;
  readonly events: readonly { line: number; event: ImportedEvent }[];
  readonly ignored: Readonly<Record<string, number>>;
  readonly problems: readonly Problem[];
  readonly notices: readonly string[];
}

function stated({ derivedSpan: _span, derivedParent: _parent, ...event }: ImportedEvent): ImportedEvent {
  return Object.fromEntries(Object.entries(event).filter(([, value]) => value !== undefined)) as typeof event;
}

export function previewMapping(head: Head, mapping: Mapping, zone?: string): Preview {
  const format = mappingFormat(mapping);
  const counter = new Collector(new BatchBuilder(), format.id);
  const events: Preview['events'][number][] = [];
  const out: Output = {
    emit: ({ line }, event) => events.push({ line, event: stated(event) }),
    receipt: (at, value) => counter.receipt(at, value),
    checkedReceipt: (at, event) => counter.checkedReceipt(at, event),
    owns: () => true,
    notice: (notice) => counter.notice(notice),
  };
  const offer = <R extends JsonRecord | TextRecord>(record: R, read: (record: R) => Ignored): void => {
    if (counter.tally.records < SAMPLE_RECORDS) counter.offer(record, read);
  };
  let confidence: number;
  if (format.framing === 'json') {
    const records = head.records(format.containers);
    const reader = format.open(out, { zone });
    for (const record of records) offer(record, reader.read);
    reader.finish?.();
    confidence = format.detect(records);
  } else {
    const reader = format.open(out, { zone });
    new TextFramer({
      record: (record) => offer(record, (line) => reader.read(line)),
      reject: (at, cause) => counter.reject(at, cause),
      continues: reader.continues?.bind(reader),
    }).push(head.bytes, 0, head.isWhole);
    reader.finish?.();
    confidence = format.detect(head.lines);
  }
  const { records, ignored, problems, notices } = counter.tally;
  return {
    mapping,
    fits: confidence > 0,
    records,
    events,
    ignored,
    problems,
    notices: notices.map(({ sentence }) => sentence),
  };
}
