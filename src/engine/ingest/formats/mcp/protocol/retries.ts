import { ensure } from '../../../../model/arrays';
import { asObject, asText, type JsonObject } from '../../../../model/json';
import { LIMITS } from '../../../../model/limits';
import { clip, quotePair } from '../../../../model/text';
import { elapsed, parseTime } from '../../../../model/time';
import type { CallFields } from '../../../calls/describe';
import { type Call, signatureOf } from './call';
import type { Envelope } from './message';

/** Time enough to log in. An equal request that comes later is a new action. */
const RETRY_WITHIN_MS = 15 * 60_000;
/** A server that gives every round one state has made it useless as a link. */
const MOST_PER_STATE = 64;

function isSoon(call: Call, { time }: Envelope): boolean {
  const [then, now] = [call.endedAt, time].map((value) => (value === undefined ? value : parseTime(value)));
  return !then || !now || elapsed(then, now) <= RETRY_WITHIN_MS;
}

function changedArguments(call: Call, fields: CallFields, responses: unknown): void {
  const [expected, actual] = [call.fields, fields].map(({ arguments: args, target }) => args ?? target ?? '');
  const [was, is] = quotePair(expected, actual);
  const isConfirmed = Object.values(asObject(responses)).some((one) => asObject(one).action === 'accept');
  call.observations.push({
    rule: 'mcp-arguments-changed',
    answer: isConfirmed ? 'violated' : 'lead',
    sentence: `The server asked for input on a call with the arguments ${was}, but the answer came with ${is}.`,
    field: 'arguments',
    expected: clip(expected, LIMITS.excerptChars),
    actual: clip(actual, LIMITS.excerptChars),
  });
}

/** The calls that a server has sent back, for input or for another try. A retry has a new id and no pointer. */
export class Retries {
  private readonly byState = new Map<string, Call[]>();
  private readonly stateless = new Map<string, Call[]>();
  private readonly turnedAway = new Map<string, Call>();
  /** The states that a retry has used. */
  private readonly spent = new Set<string>();

  awaitInput(call: Call, state: string | undefined): void {
    if (state === undefined) ensure(this.stateless, call.signature ?? '', () => []).push(call);
    else {
      const waiting = ensure(this.byState, state, () => []);
      if (waiting.push(call) > MOST_PER_STATE) waiting.shift();
    }
  }

  awaitRetry(call: Call): void {
    if (call.signature) this.turnedAway.set(call.signature, call);
  }

  /** Whether a request that continues no call repeats a round that has been answered. */
  isReplay(params: JsonObject): boolean {
    return typeof params.requestState === 'string' && this.spent.has(params.requestState);
  }

  /** The call that a request continues, if any. */
  resume(params: JsonObject, fields: CallFields, envelope: Envelope): Call | undefined {
    const state = asText(params.requestState);
    if (this.turnedAway.size > 0) {
      const call = this.afterRefusal(signatureOf(fields) ?? '', envelope);
      if (call) return call;
    }
    if (state !== undefined) return this.afterRound(state, params, fields);
    if (params.inputResponses === undefined) return undefined;
    return take(this.stateless, signatureOf(fields) ?? '', -1);
  }

  private afterRefusal(signature: string, envelope: Envelope): Call | undefined {
    const call = this.turnedAway.get(signature);
    if (!call) return undefined;
    this.turnedAway.delete(signature);
    const credential = envelope.exchange?.credential;
    // Asking again with the token that was refused is a second try, not a step up.
    const isSameTry = call.status === 'denied' && credential && credential === call.exchange?.credential;
    return !isSameTry && isSoon(call, envelope) ? call : undefined;
  }

  private afterRound(state: string, params: JsonObject, fields: CallFields): Call | undefined {
    const waiting = this.byState.get(state) ?? [];
    const signature = signatureOf(fields);
    const equal = waiting.findLastIndex((call) => call.signature === signature);
    const isOnly = waiting.length === 1 && waiting[0].fields.operation === fields.operation;
    if (equal < 0 && !isOnly) return undefined;
    const call = take(this.byState, state, Math.max(equal, 0)) as Call;
    if (equal < 0 && signature && call.signature) {
      // A state that has served other calls does not name this one.
      if (this.spent.has(state)) {
        this.awaitInput(call, state);
        return undefined;
      }
      changedArguments(call, fields, params.inputResponses);
    }
    this.spent.add(state);
    return call;
  }
}

function take(calls: Map<string, Call[]>, key: string, index: number): Call | undefined {
  const waiting = calls.get(key);
  const call = waiting?.splice(index, 1)[0];
  if (waiting?.length === 0) calls.delete(key);
  return call;
}
