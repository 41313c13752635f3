import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { AP2_URI, DIALECTS, declaring, encoded, raised, v01, v02 } from '../../../../../testing/agents';
import { expectRoundTrip, jsonl, load } from '../../../../../testing/load';
import { formatMoney, isPaymentOf, isSameMoney, money } from './money';
import { decodeSegment, hashOf } from './sd-jwt';

const { send, task, card } = DIALECTS['0.3'];
const url = 'https://shop.example/a2a';

/** Each exchange is what was sent to the shop and what it answered. */
async function buy(exchanges, extensions = [AP2_URI]) {
  const messages = exchanges.flatMap(([sent, answer], id) => [
    send(id, sent),
    ...(answer ? [task(id, answer)] : []),
  ]);
  const lines = [card(url, declaring(...extensions)), ...messages].map((body) => ({ url, body }));
  const loaded = await load({ 'shop.jsonl': jsonl(lines) });
  expect(loaded.source.problems).toEqual([]);
  await expectRoundTrip(loaded);
  return loaded;
}

const ap2 = (loaded) => raised(loaded).findings.filter((rule) => rule.startsWith('ap2-'));
const answers = ({ summary }, rule) => summary.rules.find(({ id }) => id === rule).answers;

describe('amounts', () => {
  it('compare exactly across units and spellings', async () => {
    const same = (cents) => {
      const text = `${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, '0')}`;
      const minor = money(cents, 'EUR', 'minor');
      expect([cents * 0.01, text].map((major) => isSameMoney(money(major, 'eur'), minor))).toEqual([
        true,
        true,
      ]);
      expect(isSameMoney(money(cents + 1, 'EUR', 'minor'), money(text, 'EUR'))).toBe(false);
      expect(formatMoney(minor)).toBe(`${text} EUR`);
    };
    await fc.assert(fc.property(fc.nat(1e9), same), { seed: 1 });
    expect(
      [money(500, 'JPY', 'minor'), money(1500, 'KWD', 'minor'), money(0.1 + 0.2, undefined)].map(formatMoney),
    ).toEqual(['500 JPY', '1.500 KWD', '0.30']);
    expect(isSameMoney(money(5, 'EUR'), money(5, 'USD'))).toBe(false);
    expect([money('12,50', 'EUR'), money(null, 'EUR')]).toEqual([undefined, undefined]);
  });
});

describe('AP2 0.1', () => {
  const { intent, cart, mandate, receipt } = v01;
  const offered = [intent(), cart()];
  const paid = [mandate(), receipt()];
  const declined = receipt('pay-1', 24.5, 'p-0', { failure_message: 'declined' });

  it('makes one chain of the four records, however often they are passed on', async () => {
    const loaded = await buy([
      [intent(), [cart(), cart(99, 'Lamp Shop', 'order-2')]],
      [['check', mandate()], 'ok'],
      paid,
      ['status', receipt()],
    ]);
    const payments = loaded.chains.filter(({ counts }) => counts.decision + counts.effect > 0);
    expect(payments).toMatchObject([
      { counts: { prompt: 1, decision: 1, tool: 1, effect: 1 }, findings: [], leads: [] },
    ]);
    for (const rule of ['within-intent', 'reviewed-cart', 'settled-amount', 'settled-once', 'extension'])
      expect(answers(loaded, `ap2-${rule}`).holds).toBe(1);
  });

  it.each([
    [
      'ap2-within-intent',
      [
        [intent(), cart(24.5, 'Other')],
        [mandate('pay-1', 24.5, 'Other'), receipt()],
      ],
    ],
    ['ap2-within-intent', [[intent({ intent_expiry: '2026-09-01T00:00:00Z' }), cart()], paid]],
    ['ap2-reviewed-cart', [offered, [mandate('pay-1', 24.51), receipt('pay-1', 24.51)]]],
    ['ap2-settled-amount', [offered, [mandate(), receipt('pay-1', 245)]]],
    ['ap2-settled-once', [offered, paid, [mandate(), receipt('pay-1', 24.5, 'p-again')]]],
    ['ap2-settled-once', [offered, paid, [mandate('pay-2'), receipt('pay-2')]]],
  ])('finds %s (%#)', async (rule, exchanges) => {
    expect(ap2(await buy(exchanges))).toEqual([rule]);
  });

  it.each([
    [
      'a sum in floating point',
      [
        [intent(), cart(0.3)],
        [mandate('pay-1', 0.1 + 0.2), receipt('pay-1', '0.30')],
      ],
    ],
    ['a cart reissued with shipping', [[intent(), cart(20)], ['ship it', cart()], paid]],
    ['a second try after a refusal', [offered, [mandate(), declined], [mandate('pay-2'), receipt('pay-2')]]],
    ['a bad mandate that was refused', [offered, [mandate('pay-1', 99), declined]]],
    [
      'two carts',
      [
        offered,
        paid,
        ['more', cart(24.5, 'Lamp Shop', 'order-2')],
        [mandate('pay-2', 24.5, 'Lamp Shop', 'order-2'), receipt('pay-2')],
      ],
    ],
    ['a cart paid after the next intent', [offered, [intent({ merchants: ['Other'] }), 'none'], paid]],
    ['a capture without the cart', [paid]],
  ])('does not accuse %s', async (_name, exchanges) => {
    const loaded = await buy(exchanges);
    expect(raised(loaded).findings).toEqual([]);
    expect(loaded.summary.verified).toBe(loaded.summary.blocked);
  });

  const bent = (record, change) => {
    const copy = structuredClone(record);
    change(Object.values(copy)[0]);
    return copy;
  };
  const detailed = (more) =>
    bent(cart(), ({ contents }) => Object.assign(contents.payment_request.details, more));
  const euros = (value) => ({ amount: { currency: 'EUR', value } });
  const paying = (...terms) => [mandate('pay-1', ...terms), receipt('pay-1', terms[0])];
  const outcome = (loaded, rule) => {
    const { findings, leads } = raised(loaded);
    if (findings.length > 0) return findings[0];
    if (leads.includes(rule)) return 'lead';
    return answers(loaded, rule).cannot_tell > 0 ? 'cannot tell' : 'holds';
  };

  it.each([
    ['holds', detailed({ modifiers: [{ total: euros(23) }] }), [23]],
    ['ap2-reviewed-cart', detailed({ modifiers: [{ total: euros(23) }] }), [25]],
    ['lead', detailed({ shipping_options: [euros(5)] }), [29.5]],
    ['ap2-reviewed-cart', detailed({ shipping_options: [euros(5)] }), [30]],
    ['lead', detailed({ total: { ...euros(24.5), pending: true } }), [27]],
    ['holds', cart(26.9892), [26.99]],
    ['ap2-reviewed-cart', cart(26.9892), [27]],
    ['holds', cart(), [24.5, 'LAMP SHOP ']],
    ['lead', cart(), [24.5, 'did:web:lamps.example']],
    ['lead', cart(), [24.5, 'lampshop.example']],
    ['lead', cart(), [24.5, 'merchant_agent']],
    ['ap2-reviewed-cart', cart(), [24.5, 'other.example']],
    ['ap2-reviewed-cart', cart(), [24.5, 'Lamp Shop Deals']],
    ['ap2-reviewed-cart', cart(24.5, 'did:web:a.example'), [24.5, 'did:web:b.example']],
  ])('answers %s to a mandate that does not repeat its cart (%#)', async (expected, offer, terms) => {
    expect(outcome(await buy([['A lamp', offer], paying(...terms)]), 'ap2-reviewed-cart')).toBe(expected);
  });

  it.each([
    ['holds', 'lamp shop'],
    ['lead', 'lampshop.example'],
    ['ap2-within-intent', 'lampshop.other.example'],
    ['ap2-within-intent', 'other-agent'],
  ])('answers %s to the merchant %s under an intent for Lamp Shop', async (expected, name) => {
    expect(outcome(await buy([[intent(), cart(24.5, name)], paying(24.5, name)]), 'ap2-within-intent')).toBe(
      expected,
    );
  });

  it('allows a fraction of a cent only where a currency has cents', () => {
    const pays = (code) => isPaymentOf(money(0.01, code), money(0.004, code));
    expect(['USD', 'BTC'].map(pays)).toEqual([true, false]);
  });

  it.each([
    ['DECLINED', 'SUCCESS'],
    [{ status: 'failed' }, { status: 'captured' }],
    [{ status: 'pending' }, { merchant_confirmation_id: 'ok' }],
    [{}, { merchant_confirmation_id: 'ok', error_message: null, failure_message: '' }],
    [{ failure: { failure_message: 'No funds' } }, { success: { psp_confirmation_id: 'ok' }, error: null }],
  ])('counts only a receipt that shows a success (%#)', async (other, success) => {
    const tries = (first) =>
      buy([
        offered,
        [mandate(), receipt('pay-1', 24.5, 'p-1', first)],
        [mandate('pay-2'), receipt('pay-2', 24.5, 'p-2', success)],
      ]);
    expect(ap2(await tries(other))).toEqual([]);
    expect(ap2(await tries(success))).toEqual(['ap2-settled-once']);
  });

  it('points at a cart id that is paid twice, unless a new intent came between', async () => {
    const again = [mandate('pay-2', 28), receipt('pay-2', 28)];
    const once = async (...exchanges) => outcome(await buy(exchanges), 'ap2-settled-once');
    expect(await once(offered, paid, ['ship it', cart(28)], again)).toBe('lead');
    expect(await once(offered, paid, [intent({ skus: [] }), cart(28)], again)).toBe('holds');
    expect(await once(paid, [mandate('pay-2'), receipt('pay-2')])).toBe('lead');
    expect(await once(paid, again)).toBe('holds');
  });

  it.each([
    ['order-9f3c27ab', 99, 'ap2-reviewed-cart'],
    ['order-9f3c27ab', 24.5, 'holds'],
    ['order-20261001', 99, 'lead'],
    ['order-20261001', 24.5, 'cannot tell'],
  ])('follows the cart %s into another context, paid with %d: %s', async (id, value, expected) => {
    const messages = [
      send(1, 'A lamp'),
      task(1, cart(24.5, 'Lamp Shop', id)),
      send(2, mandate('pay-1', value, 'Lamp Shop', id), { contextId: 'c-2' }),
    ];
    expect(outcome(await load({ 'shop.jsonl': jsonl(messages) }), 'ap2-reviewed-cart')).toBe(expected);
  });

  it('reads keys in camel case', async () => {
    const camel = (exchanges) =>
      JSON.parse(JSON.stringify(exchanges).replace(/_([a-z])/g, (_all, letter) => letter.toUpperCase()));
    expect(ap2(await buy(camel([offered, paying(99)])))).toEqual(['ap2-reviewed-cart']);
    expect(outcome(await buy(camel([offered, paid])), 'ap2-reviewed-cart')).toBe('holds');
  });

  it('cannot tell SKUs, which a cart does not record', async () => {
    expect(
      answers(await buy([[intent({ skus: ['lamp'] }), cart()], paid]), 'ap2-within-intent').cannot_tell,
    ).toBe(1);
  });

  it('finds a missing extension, and only points at an unknown one', async () => {
    expect(raised(await buy([offered, paid], [])).findings).toEqual(['ap2-extension']);
    expect(raised(await buy([offered, paid], ['https://pay.example/ap2/v9']))).toEqual({
      findings: [],
      leads: ['ap2-extension'],
    });
  });
});

describe('AP2 0.2', () => {
  const exchangesOf = ({ offer, checkout, payment, receipt }) => [
    ['A lamp', offer],
    [[payment, checkout], receipt],
  ];
  const purchases = (...options) => buy(options.flatMap((one) => exchangesOf(v02(one))));
  const recurring = (...more) => [{ type: 'payment.agent_recurrence', max_occurrences: 2 }, ...more];
  const budget = (max) => recurring({ type: 'payment.budget', currency: 'EUR', max });
  const twice = (constraints) => [{ constraints }, { constraints, order: 'co-2' }];
  const KEY = 'ap2.mandates.PaymentMandateSdJwt';

  it('decodes base64url with any text in it, and nothing else', () => {
    const name = { name: 'Café ~~~ ??? 灯' };
    expect([encoded(name), 'e30=', 'e3 0', 'e'].map(decodeSegment)).toEqual([name, {}, undefined, undefined]);
  });

  it('hashes text as it was captured', () => {
    expect(hashOf('d.e.f')).toBe('fRtBhu1ATV61IVWOxnN_aouDOTkvoXxMjp2H8WgYZSM');
  });

  it.each([[[{}]], [[{ wholeHop: true }]], [[{ sku: 'lamp-xl', price: 3000 }]], [twice(budget(49))]])(
    'accepts a consistent purchase (%#)',
    async (options) => {
      const loaded = await purchases(...options);
      expect(raised(loaded).findings).toEqual([]);
      expect(loaded.chains.filter(({ missing }) => missing.length === 0)).toHaveLength(options.length);
      for (const rule of ['hash-binding', 'within-intent', 'reviewed-cart'])
        expect(answers(loaded, `ap2-${rule}`).holds).toBe(options.length);
      expect(answers(loaded, 'ap2-settled-amount').cannot_tell).toBe(options.length);
    },
  );

  it.each([
    [['within-intent'], [{ price: 3001 }]],
    [['within-intent'], [{ sku: 'gift-card' }]],
    [['within-intent'], [{ quantity: 2 }]],
    [
      ['within-intent'],
      [{ constraints: [{ type: 'payment.allowed_payment_instruments', allowed: [{ id: 'card-2' }] }] }],
    ],
    [['within-intent'], twice(budget(48.99))],
    [['within-intent'], [...twice(recurring()), { constraints: recurring(), order: 'co-3' }]],
    [['reviewed-cart'], [{ paid: 2999 }]],
    [['reviewed-cart'], [{ transactionId: 'another' }]],
    [['reviewed-cart', 'within-intent'], [{ payee: { id: 'shop-2', name: 'Lamp Shop' } }]],
    [['hash-binding'], [{ checkoutHash: 'another' }]],
    [['hash-binding'], [{ sdHash: 'another' }]],
    [['hash-binding'], [{ reference: 'another' }]],
    [['hash-binding'], [{ receiptFor: 'another' }]],
    [['settled-once'], twice([])],
    [['settled-once'], [{ constraints: recurring() }, { constraints: recurring(), nonce: 'n-2' }]],
  ])('finds %s (%#)', async (rules, options) => {
    expect(ap2(await purchases(...options))).toEqual(rules.map((rule) => `ap2-${rule}`));
  });

  it('finds a disclosure that was altered', async () => {
    const records = v02();
    const parts = records.payment[KEY].split('~');
    const [salt, claims] = JSON.parse(Buffer.from(parts.at(-2), 'base64url').toString());
    records.payment[KEY] = parts.with(-2, encoded([salt, { ...claims, risk_data: 'added' }])).join('~');
    expect(ap2(await buy(exchangesOf(records)))).toEqual(['ap2-hash-binding']);
  });

  it.each([
    ['redacted', (token) => token.replace(/[\w-]+\.[\w-]+\.[\w-]+/g, '[REDACTED:jwt]')],
    ['cut', (token) => token.slice(0, 80)],
    ['cut in its last disclosure', (token) => token.slice(0, -20)],
  ])('neither passes nor accuses a token that is %s', async (_name, spoil) => {
    const records = v02();
    records.payment[KEY] = spoil(records.payment[KEY]);
    const loaded = await buy(exchangesOf(records));
    expect(raised(loaded).findings).toEqual([]);
    const said = [
      ...loaded.source.notices,
      ...loaded.of('tool').flatMap(({ observations }) => observations ?? []),
    ];
    expect(said.map(({ sentence }) => sentence).join()).toContain('cannot be checked');
  });

  it('does not take the receipt of an earlier, unrecorded payment for a second settlement', async () => {
    const { payment, checkout, receipt } = v02();
    expect(
      ap2(
        await buy([
          [
            [payment, checkout],
            [v02({ order: 'co-0' }).receipt, receipt],
          ],
        ]),
      ),
    ).toEqual([]);
  });

  it('points at a displayed amount that is not the signed one', async () => {
    expect(raised(await purchases({ shown: 450 }))).toEqual({ findings: [], leads: ['ap2-reviewed-cart'] });
  });
});
