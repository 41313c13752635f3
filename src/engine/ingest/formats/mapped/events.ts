import type { Field } from '../../../model/contract';
import { hex32, mixHash } from '../../../model/dictionary';
import type { JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import type { Location } from '../../../model/source';
import { STAGES } from '../../../model/words';
import { describeCall } from '../../calls/describe';
import type { Ignored, ImportedEvent, Output } from '../../format';
import { COARSE_TIMES, DateReader } from './dates';
import { type Getter, opened, pathsOfSource, sourceGetter, whereTest } from './paths';
import type { EventRule, Mapping } from './schema';
import { valueReader } from './values';

export interface Reading {
  /** The id of the format that the mapping makes. */
  readonly id: string;
  readonly mapping: Mapping;
  /** The analyst cannot mend a shipped mapping, so under one a time that cannot be read does not cost the event. */
  readonly isShipped: boolean;
}

const UNANSWERED = { status: 'incomplete', unanswered: true } as const;

const DESCRIBED = [...Object.keys(describeCall('', {})), 'withheld'];

/** An event that has all these members already. One that gains many, one by one, becomes a slow hash table in V8. */
function shaped(event: ImportedEvent, names: readonly string[]): ImportedEvent {
  const members = [...names.map((name) => [name, undefined]), ...Object.entries(event)];
  return Object.fromEntries(members) as ImportedEvent;
}

/** Arguments get the digest and the target that they would have in any other log. What is mapped stands. */
function describeArguments(event: ImportedEvent, args: unknown, isAgent: boolean): void {
  const isCut = args !== undefined && opened(args) === undefined;
  const call = describeCall(event.operation ?? '', isCut ? undefined : args);
  if (isCut) event.arguments = args as string;
  if (isAgent && event.operation) event.operation = call.operation;
  if (event.target) Object.assign(call, { target_kind: undefined, other_targets: undefined });
  // A target worked out from arguments is not one that the analyst mapped, so it must not be compared as one.
  const { args_digest, arguments: text, withheld } = call;
  const derived = isAgent ? call : { args_digest, arguments: text, withheld: withheld && ['args_digest'] };
  const fields = event as unknown as JsonObject;
  for (const name in derived) {
    if (name !== 'withheld') fields[name] ??= (derived as JsonObject)[name];
  }
  const lacking = derived.withheld?.filter((name) => fields[name] === undefined) ?? [];
  if (lacking.length > 0) event.withheld = [...(event.withheld ?? []), ...lacking];
}

function contentHash(events: readonly ImportedEvent[]): string {
  const text = JSON.stringify(events);
  let high = 1;
  let low = 2;
  for (let at = 0; at < text.length; at += 2) {
    const pair = text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16);
    high = mixHash(high, pair);
    low = mixHash(low, ~pair);
  }
  return hex32(high) + hex32(low);
}

/** Turns the records of one file into events. */
export class RecordMapper {
  private readonly dates: DateReader;
  private readonly applies: Getter<boolean>;
  private readonly makers: Getter<ImportedEvent | undefined>[];
  private timeProblem: string | undefined;

  constructor(
    private readonly reading: Reading,
    private readonly out: Output,
    zone: string | undefined,
  ) {
    const { time, where, events } = reading.mapping;
    this.dates = new DateReader(time?.zone ?? zone, time?.format);
    this.applies = whereTest(where);
    this.makers = events
      .toSorted((a, b) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage))
      .map((rule) => this.maker(rule));
  }

  /** Maps the records that stand at one place. If one of them is rejected, none of them makes an event. */
  read(at: Location, records: readonly JsonObject[], outer?: JsonObject): Ignored {
    const all: ImportedEvent[] = [];
    let reason = 'not selected by the mapping';
    for (const record of records) {
      if (!this.applies(record, outer)) continue;
      reason = 'no event of the mapping applies';
      const first = all.length;
      for (const make of this.makers) {
        const event = make(record, outer);
        if (event) all.push(event);
      }
      if (all.length > first + 1) this.link(all.slice(first));
    }
    for (const event of all) this.out.emit(at, event);
    return all.length > 0 ? undefined : reason;
  }

  finish(): void {
    if (this.dates.isCoarse) this.out.notice({ sentence: COARSE_TIMES });
    if (this.timeProblem)
      this.out.notice({ sentence: `Some events have no time. The first: ${this.timeProblem}.` });
  }

  private maker({ stage, where, fields, details = {} }: EventRule): Getter<ImportedEvent | undefined> {
    const { id, mapping } = this.reading;
    const { vocabulary: names = 'mapped' } = mapping;
    const vocabulary = names === 'own' ? id : names;
    const applies = whereTest(where);
    const { arguments: args, ...plain } = fields;
    const getArguments = args && sourceGetter(args);
    const isCall = names === 'agent' && (stage === 'tool' || stage === 'decision');
    const parts = Object.entries(plain).map(([name, source]) => ({
      name,
      get: sourceGetter(source),
      read: this.reader(name as Field),
      isEvidence: name !== 'timestamp' && pathsOfSource(source).length > 0,
    }));
    const needsEvidence = !where && (args !== undefined || parts.some(({ isEvidence }) => isEvidence));
    const extras = Object.entries(details).map(([name, source]) => ({ name, get: sourceGetter(source) }));
    const described = args || isCall ? DESCRIBED : [];
    const blank = shaped({ stage, vocabulary, component: mapping.name }, [
      ...Object.keys(plain),
      ...described,
      'details',
    ]);

    return (record, outer) => {
      if (!applies(record, outer)) return undefined;
      const given = getArguments ? getArguments(record, outer) : undefined;
      // A log's other lines share at most the time with the records that are meant.
      if (needsEvidence && given === undefined) {
        if (!parts.some(({ isEvidence, get }) => isEvidence && get(record, outer) !== undefined))
          return undefined;
      }
      const event = { ...blank };
      for (const { name, get, read } of parts) {
        const value = get(record, outer);
        if (value !== undefined) (event as unknown as JsonObject)[name] = read(value);
      }
      // Left absent, these would count as completed and applied.
      if (stage === 'tool' && fields.status && !event.status) Object.assign(event, UNANSWERED);
      if (stage === 'effect' && fields.result) event.result ??= 'unknown';
      if (given !== undefined || isCall) describeArguments(event, given, isCall);
      for (const { name, get } of extras) {
        const value = get(record, outer);
        if (value === undefined) continue;
        event.details ??= {};
        event.details[name] = value;
      }
      return event;
    };
  }

  private reader(field: Field): (value: unknown) => unknown {
    const { mapping, isShipped } = this.reading;
    const read = valueReader(field, this.dates, mapping.input === 'csv');
    if (!isShipped || field !== 'timestamp') return read;
    return (value) => {
      try {
        return read(value);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.timeProblem ??= error.message;
        return value;
      }
    };
  }

  /** The events of one record are one action: each is caused by the one of the nearest earlier stage. */
  private link(events: readonly ImportedEvent[]): void {
    const stated = events[0].event_id;
    const key = stated || contentHash(events);
    let cause: ImportedEvent | undefined;
    events.forEach((event, index) => {
      if (index > 0 && events[index - 1].stage !== event.stage) cause = events[index - 1];
      // A denied call whose record has no status is not thereby known to have run.
      if (cause?.outcome === 'deny' && event.stage === 'tool' && !event.status)
        Object.assign(event, UNANSWERED);
      if (!cause || event.parent_id) return;
      if (!cause.span_id) {
        cause.span_id = `${this.reading.id}:${key}:${cause.stage}`;
        cause.derivedSpan = !stated;
      }
      event.parent_id = cause.span_id;
      event.derivedParent = cause.derivedSpan;
    });
  }
}
