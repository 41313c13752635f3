import { ensure } from '../../../model/arrays';
import { asText, canonicalJson, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import { textDigest } from '../../calls/describe';
import type { Ignored, JsonReader, JsonRecord, Output } from '../../format';
import { placeOf } from '../otel/span';
import { chainCheck, LINK_VALID, reordered } from './chain';
import { emitSessions } from './emit';
import { CHAIN_RULE, type Check } from './integrity';
import { entryHash, GENESIS, isHash } from './recipes';
import { Remarks } from './remarks';
import { fullMethod, nameOf, SESSION_END, type Session, Sessions, type Step } from './step';

const ZEROS = '0'.repeat(64);
const UNKNOWN = chainCheck(
  'unknown',
  'No entry of this audit chain can be recomputed: the Guardian uses an unknown recipe.',
);

const isStandard = (line: JsonObject): boolean => 'entry_hash' in line && 'step_type' in line;

export const isChainEntry = (line: JsonObject): boolean =>
  isStandard(line) || ('prev_hash' in line && 'hash' in line && 'request_id' in line && 'session_id' in line);

/** An entry's hash under each recipe that its shape may follow. */
function recompute(line: JsonObject, previous: string): string[] {
  if (previous !== GENESIS && !isHash(previous)) return [];
  if (isStandard(line)) {
    const { entry_hash: _hash, previous_hash: _previous, ...content } = line;
    return [entryHash(canonicalJson(content), previous)];
  }
  const { prev_hash, session_id, seq, recorded_at, method, request_id, tool_name, findings, request_id_ref } =
    line;
  const entry = {
    entry_id: `${session_id}:${seq}`,
    step_id: request_id,
    step_type: method,
    timestamp: recorded_at,
  };
  return [
    textDigest(JSON.stringify([prev_hash, session_id, seq, recorded_at, method, request_id, tool_name])),
    entryHash(canonicalJson({ ...entry, findings, request_id_ref }), previous),
  ];
}

interface Entry {
  readonly step: Step;
  readonly hash: string;
  readonly previous: string;
  readonly fits: boolean;
}

/** Reads a Guardian's own chain entries. Each names the hash before it, so an edit and a gap can be told apart. */
export class ContextReader implements JsonReader {
  private readonly sessions = new Sessions();
  private readonly chains = new Map<Session, Entry[]>();
  private readonly byHash = new Map<string, { step: Step; session: Session }>();
  private readonly seen = new Set<string>();
  private last: Session | undefined;
  private isKnown = false;

  constructor(private readonly out: Output) {}

  read(record: JsonRecord): Ignored {
    const { value: line } = record;
    if (!isChainEntry(line)) throw new InputError('the record is not an entry of an ACS audit chain');
    const hash = asText(line.entry_hash ?? line.hash) ?? '';
    const stated = asText(line.previous_hash ?? line.prev_hash) ?? GENESIS;
    const previous = stated === ZEROS ? GENESIS : stated;
    const fits = recompute(line, previous).includes(hash);
    if (fits && this.seen.has(hash)) return 'an entry logged twice';
    if (fits) this.seen.add(hash);
    this.isKnown ||= fits;

    const step: Step = {
      at: placeOf(record),
      checks: [],
      method: fullMethod(asText(line.step_type ?? line.method) ?? ''),
      id: asText(line.step_id ?? line.request_id),
      timestamp: asText(line.timestamp ?? line.recorded_at),
      turn: asText(line.turn_id),
      requestHash: asText(line.request_hash),
      payload: { tool: { name: line.tool_name }, request_id_ref: line.request_id_ref },
    };
    // The standard's entries name no session: each belongs with the one that it extends.
    const named = asText(line.session_id);
    const extended = previous === GENESIS ? undefined : (this.byHash.get(previous)?.session ?? this.last);
    const session = named
      ? this.sessions.get(named)
      : (extended ?? this.sessions.get(`chain ${hash.slice(0, 16)}`));
    session.steps.push(step);
    this.last = session;
    this.byHash.set(hash, { step, session });
    ensure(this.chains, session, () => []).push({ step, hash, previous, fits });
    return undefined;
  }

  finish(): void {
    const remarks = new Remarks();
    for (const entries of this.chains.values()) {
      for (const [index, entry] of entries.entries())
        entry.step.checks.push(this.judge(entry, entries[index - 1]));
      const { step } = entries[entries.length - 1];
      const sentence =
        'The audit chain does not end in sessionEnd, so entries after this one could have been cut off without a trace.';
      if (step.method !== SESSION_END) remarks.add(CHAIN_RULE, sentence, step.at);
    }
    emitSessions(this.sessions, 'chain', this.out, remarks);
  }

  private judge({ step, previous, fits }: Entry, before: Entry | undefined): Check {
    if (!this.isKnown) return UNKNOWN;
    if (!fits)
      return chainCheck(
        'broken',
        `The entry for ${nameOf(step)} was edited: its content does not give its hash.`,
      );
    // A Guardian that restarts, or evicts a session, begins its chain again.
    if (previous === GENESIS) return LINK_VALID;
    const extended = this.byHash.get(previous)?.step;
    if (extended) return extended.at.offset > step.at.offset ? reordered(step, extended) : LINK_VALID;
    if (!before) {
      const sentence = `The chain’s first entry, for ${nameOf(step)}, extends one that is not in the file: the start is missing.`;
      return chainCheck('unchecked', sentence, { isSuspect: true });
    }
    if (!before.fits)
      return chainCheck(
        'unchecked',
        `The entry for ${nameOf(step)} is intact, but the one before it was edited.`,
      );
    const sentence = `The audit chain has a gap before ${nameOf(step)}: the entry that it extends is not in the file.`;
    return chainCheck('broken', sentence, { expected: before.hash, actual: previous });
  }
}
