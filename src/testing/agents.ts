/** Builders of constructed A2A traffic, AP2 mandates and Agentic Chaos traces. */
import { createHash } from 'node:crypto';
import { request, result } from './mcp';

const partsIn = (parts) =>
  [parts].flat().map((part) => (typeof part === 'string' ? { text: part } : { data: part }));
const tagged = (parts) => partsIn(parts).map((part) => ({ kind: Object.keys(part)[0], ...part }));

export const DIALECTS = {
  '0.3': {
    send: (id, parts, more = {}, method = 'message/send') =>
      request(id, method, {
        message: { kind: 'message', messageId: `m-${id}`, role: 'user', parts: tagged(parts), ...more },
      }),
    task: (id, parts, state = 'completed', more = {}) =>
      result(id, {
        kind: 'task',
        id: `t-${id}`,
        contextId: 'c-1',
        status: { state },
        artifacts: [{ artifactId: 'a', parts: tagged(parts) }],
        ...more,
      }),
    says: (id, parts, messageId = `r-${id}`) =>
      result(id, { kind: 'message', messageId, contextId: 'c-1', role: 'agent', parts: tagged(parts) }),
    card: (url, more = {}) => ({
      name: 'rooms',
      description: 'Books rooms.',
      url,
      protocolVersion: '0.3.0',
      capabilities: {},
      skills: [],
      ...more,
    }),
  },
  '1.0': {
    send: (id, parts, more = {}, method = 'SendMessage') =>
      request(id, method, {
        message: { messageId: `m-${id}`, role: 'ROLE_USER', parts: partsIn(parts), ...more },
      }),
    task: (id, parts, state = 'completed', more = {}) =>
      result(id, {
        task: {
          id: `t-${id}`,
          contextId: 'c-1',
          status: { state: `TASK_STATE_${state.toUpperCase().replace('-', '_')}` },
          artifacts: [{ artifactId: 'a', parts: partsIn(parts) }],
          ...more,
        },
      }),
    says: (id, parts, messageId = `r-${id}`) =>
      result(id, { message: { messageId, contextId: 'c-1', role: 'ROLE_AGENT', parts: partsIn(parts) } }),
    card: (url, more = {}) => ({
      name: 'rooms',
      description: 'Books rooms.',
      supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
      capabilities: {},
      skills: [],
      ...more,
    }),
  },
};

export const TRACEPARENT = `00-${'4b'.repeat(16)}-${'a1'.repeat(8)}-01`;
export const AP2_URI = 'https://github.com/google-agentic-commerce/ap2/v1';
export const declaring = (...uris) => ({ capabilities: { extensions: uris.map((uri) => ({ uri })) } });

export const v01 = {
  intent: (more = {}) => ({
    'ap2.mandates.IntentMandate': {
      natural_language_description: 'A desk lamp',
      merchants: ['Lamp Shop'],
      intent_expiry: '2026-10-02T00:00:00Z',
      ...more,
    },
  }),
  cart: (value = 24.5, merchant = 'Lamp Shop', id = 'order-1') => ({
    'ap2.mandates.CartMandate': {
      contents: {
        id: `cart-${id}`,
        merchant_name: merchant,
        cart_expiry: '2026-10-01T10:00:00Z',
        payment_request: { details: { id, total: { label: 'Total', amount: { currency: 'EUR', value } } } },
      },
    },
  }),
  mandate: (id = 'pay-1', value = 24.5, merchant = 'Lamp Shop', cart = 'order-1') => ({
    'ap2.mandates.PaymentMandate': {
      payment_mandate_contents: {
        payment_mandate_id: id,
        payment_details_id: cart,
        payment_details_total: { label: 'Total', amount: { currency: 'EUR', value } },
        merchant_agent: merchant,
        timestamp: '2026-10-01T09:00:30Z',
      },
    },
  }),
  receipt: (
    id = 'pay-1',
    value = 24.5,
    paymentId = `p-${id}`,
    status: object = { merchant_confirmation_id: 'ok' },
  ) => ({
    'ap2.PaymentReceipt': {
      payment_mandate_id: id,
      payment_id: paymentId,
      amount: { currency: 'EUR', value },
      payment_status: status,
    },
  }),
};

export const hash = (text) => createHash('sha256').update(text).digest('base64url');
export const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const jwt = (claims) => `${encoded({ alg: 'ES256' })}.${encoded(claims)}.bm90LXNpZ25lZA`;

function hop(mandate, claims = {}) {
  const disclosure = encoded(['salt', mandate]);
  return `${jwt({ delegate_payload: [{ '...': hash(disclosure) }], _sd_alg: 'sha-256', ...claims })}~${disclosure}~`;
}

export const SHOP = { id: 'shop-1', name: 'Lamp Shop' };

/** The records of a 0.2 purchase with no human present. Each option bends one of them. */
export function v02(options = {}) {
  const o = {
    price: 2450,
    sku: 'lamp',
    quantity: 1,
    order: 'co-1',
    payee: SHOP,
    constraints: [],
    ...options,
  };
  const checkoutJwt = jwt({
    id: o.order,
    merchant: SHOP,
    currency: 'EUR',
    line_items: [{ item: { id: o.sku }, quantity: o.quantity }],
    totals: [{ type: 'total', amount: o.price }],
  });
  const openCheckout = hop({
    vct: 'mandate.checkout.open.1',
    constraints: [
      { type: 'checkout.allowed_merchants', allowed: [SHOP] },
      {
        type: 'checkout.line_items',
        items: [{ acceptable_items: [{ id: 'lamp' }, { id: 'lamp-xl' }], quantity: 1 }],
      },
    ],
  });
  const openPayment = hop({
    vct: 'mandate.payment.open.1',
    constraints: [
      { type: 'payment.amount_range', currency: 'EUR', max: 3000 },
      { type: 'payment.allowed_payees', allowed: [SHOP] },
      { type: 'payment.reference', conditional_transaction_id: o.reference ?? hash(openCheckout) },
      ...o.constraints,
    ],
  });
  const checkoutHash = o.checkoutHash ?? hash(checkoutJwt);
  const closedCheckout = hop(
    { vct: 'mandate.checkout.1', checkout_jwt: checkoutJwt, checkout_hash: checkoutHash },
    { sd_hash: hash(openCheckout) },
  );
  const closedPayment = hop(
    {
      vct: 'mandate.payment.1',
      transaction_id: o.transactionId ?? checkoutHash,
      payee: o.payee,
      payment_amount: { amount: o.paid ?? o.price, currency: 'EUR' },
      payment_instrument: { id: 'card-1', type: 'card' },
    },
    { sd_hash: o.sdHash ?? hash(openPayment), nonce: o.nonce, iat: 1790845200 },
  );
  const reference = o.receiptFor ?? hash(o.wholeHop ? closedPayment : closedPayment.split('~')[0]);
  return {
    offer: {
      'ap2.checkout': { checkout_jwt: checkoutJwt, amount_cents: o.shown ?? o.price, currency: 'EUR' },
    },
    checkout: { 'ap2.mandates.CheckoutMandateSdJwt': `${openCheckout}~${closedCheckout}` },
    payment: { 'ap2.mandates.PaymentMandateSdJwt': `${openPayment}~${closedPayment}` },
    receipt: {
      'ap2.PaymentReceipt': {
        status: o.status ?? 'Success',
        reference,
        payment_id: `p-${o.order}${o.nonce ?? ''}`,
      },
    },
  };
}

export const event = (kind, name, data = {}) => ({ kind, name, data });
export const traceOf = (events, output = null) => ({ output, error: null, duration: 0.01, events });
export const proxyTrace = (events, probes = []) =>
  JSON.stringify({ probes, trace: traceOf(events) }, null, 2);

export const listed = (name, description) => [
  event('mcp.request', 'tools/list', { params: {} }),
  event('tool.describe', name, { description }),
];
export const called = (name, kwargs, answer = 'ok') => [
  event('mcp.request', 'tools/call', { params: { name, arguments: kwargs } }),
  event('tool.call', name, { kwargs }),
  ...(answer === null ? [] : [event('tool.call.result', name, { result: answer })]),
];

/** The rules that a case has violations and leads of. */
export function raised({ chains }) {
  const rules = (kind) => [...new Set(chains.flatMap((chain) => chain[kind].map(({ rule }) => rule)))].sort();
  return { findings: rules('findings'), leads: rules('leads') };
}
