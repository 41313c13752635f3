import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { DIALECTS, event, proxyTrace, v02 } from '../../../../testing/agents';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';

const sample = (path) =>
  readFileSync(new URL(`../../../../../sample-traces/${path}`, import.meta.url), 'utf8');
const linesOf = (path) =>
  sample(path)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const { send, task } = DIALECTS['1.0'];
const { offer, checkout, payment, receipt } = v02();
const cart = { id: 'c', merchant: 'shop', total: 40, items: [{ sku: 'lamp', qty: 1 }] };
const purchase = [
  event('ap2.intent', 'intent', { max_amount: 30, merchants: ['shop'], skus: ['bulb'] }),
  event('ap2.review', 'c', { cart, hash: 'h' }),
  event('ap2.payment_mandate', 'p', { cart, hash: 'h' }),
  event('ap2.settlement', 'p', { amount: 40 }),
];
/** The last cannot be turned into a string or a number. */
const ODD = [null, '', 'x', -1, 1e300, true, [], [null], {}, { toString: 1, valueOf: 1 }];

/** A copy in which the dice replace some values. */
function damaged(value, dice) {
  const roll = dice.next().value;
  if (roll < ODD.length) return ODD[roll];
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => damaged(item, dice));
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, damaged(member, dice)]));
}

it.each([
  ['A2A', linesOf('a2a-spoofed-card/gateway.jsonl')],
  ['AP2 0.1', linesOf('ap2-overpaid-cart/shopper.jsonl')],
  ['AP2 0.2', [send(1, 'A lamp'), task(1, offer), send(2, [payment, checkout]), task(2, receipt)]],
  ['a run report', JSON.parse(sample('chaos-poisoned-tool/report.json'))],
  ['a purchase in a trace', [JSON.parse(proxyTrace(purchase))]],
])('%s with values of the wrong type is read to its end, and converts', async (_name, records) => {
  const check = async (dice) => {
    const loaded = await load({ 'damaged.jsonl': jsonl(records.map((record) => damaged(record, dice))) });
    if (loaded.source.format !== 'unknown') expect(loaded.source.error).toBeUndefined();
    if (loaded.events.length > 0) await expectRoundTrip(loaded);
  };
  const dice = fc.iterator(fc.noBias(fc.nat(ODD.length * 25)), { minLength: Infinity });
  await fc.assert(fc.property(dice, check), { seed: 1, numRuns: 25, endOnFailure: true });
});
