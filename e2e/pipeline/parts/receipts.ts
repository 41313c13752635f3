import { createHmac, randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { context, propagation, trace } from '@opentelemetry/api';
import canonicalize from 'canonicalize';
import { setting } from '../processes';

export function digest(value: unknown): string {
  const mac = createHmac('sha256', setting('DIGEST_KEY')).update(canonicalize(value) ?? '');
  return `hmac-sha256:${mac.digest('hex')}`;
}

/** What travels with a call, as W3C baggage. `cause` is the `span_id` of the receipt before. */
type Carried = 'cause' | 'action' | 'principal';

export const carried = (name: Carried): string | undefined =>
  propagation.getActiveBaggage()?.getEntry(name)?.value;

export function carrying<T>(values: Partial<Record<Carried, string>>, work: () => T): T {
  let baggage = propagation.getActiveBaggage() ?? propagation.createBaggage();
  for (const [name, value] of Object.entries(values)) baggage = baggage.setEntry(name, { value });
  return context.with(propagation.setBaggage(context.active(), baggage), work);
}

interface Receipt {
  readonly id: string;
  write(fields: object): string;
}

/** Fixes a receipt's id and time now. `write` adds the values that were really used. */
export function receipt(stage: 'prompt' | 'decision' | 'tool' | 'effect'): Receipt {
  const id = randomUUID();
  const span = trace.getActiveSpan()?.spanContext();
  const head = {
    schema_version: '1',
    event_id: id,
    stage,
    component: setting('COMPONENT'),
    timestamp: new Date().toISOString(),
    trace_id: span?.traceId,
    span_id: id,
    parent_id: carried('cause'),
    action_id: carried('action'),
    principal: carried('principal'),
    // These two join the receipts to the spans of the same call.
    call_id: stage === 'decision' ? carried('action') : undefined,
    spans: stage === 'tool' && span ? [span.spanId] : undefined,
  };
  const write = (fields: object): string => {
    appendFileSync(setting('RECEIPTS'), `${JSON.stringify({ ...head, ...fields })}\n`);
    return id;
  };
  return { id, write };
}
