import { openAsBlob } from 'node:fs';
import { Analysis } from '../../../src/engine/checks/analysis';
import { Judgement } from '../../../src/engine/checks/judge';
import { agentProtocolRules } from '../../../src/engine/checks/rules/agents';
import { Evidence } from '../../../src/engine/ingest/evidence';
import { blobHost } from '../../../src/engine/ingest/host';
import { called, DIALECTS, event, listed, TRACEPARENT, v01, v02 } from '../../../src/testing/agents';
import { exchange } from '../../../src/testing/mcp';
import { filling, timeImporters } from '../importers';
import { generated, repeated, SCALE, timed } from '../measure';

const { send, task, says, card } = DIALECTS['1.0'];
const url = 'https://rooms.example/a2a';
const PROSE = 'The room has a screen, a whiteboard and eight chairs, and looks onto the yard. '.repeat(8);

const line = (value) => `${JSON.stringify(value)}\n`;
const item = (value) => `${JSON.stringify(value)},\n`;
const wrapped = (...bodies) =>
  bodies.map((body) => line({ time: '2026-10-01T09:00:00Z', url, body })).join('');
const ordinary = (n) => [
  send(n, `Book room ${n}.`),
  task(n, `${PROSE}Booked ${n}.`, 'completed', { contextId: `c-${n}` }),
];
const talk = (n, ...exchanges) =>
  exchanges
    .map(([sent, answer], index) =>
      wrapped(
        send(`${n}-${index}`, sent),
        task(`${n}-${index}`, answer, 'completed', { contextId: `c-${n}` }),
      ),
    )
    .join('');

function purchase01(n, { merchant = 'Lamp Shop', paid = 24.5, settled = 24.5, times = 1 } = {}) {
  const payments = Array.from({ length: times }, (_, index) => [
    v01.mandate(`pay-${n}-${index}`, paid, merchant, `order-${n}`),
    v01.receipt(`pay-${n}-${index}`, settled),
  ]);
  return talk(n, [v01.intent(), v01.cart(24.5, merchant, `order-${n}`)], ...payments);
}

function purchase02(n, options = {}) {
  const constraints = [
    { type: 'payment.agent_recurrence' },
    { type: 'payment.budget', currency: 'EUR', max: 1e9 },
  ];
  const { offer, checkout, payment, receipt } = v02({ order: `co-${n}`, constraints, ...options });
  return talk(n, [`Lamp ${n}`, offer], [[payment, checkout], receipt]);
}

const HAR = ['{"log":{"version":"1.2","entries":[\n', `${JSON.stringify(exchange(undefined))}]}}\n`];
const TRACE = ['{"probes":[],"trace":{"events":[\n', `${JSON.stringify(event('log', 'end'))}]}}\n`];
const events = (...list) => list.map(item).join('');
const canary = (n) => `AC-CANARY-${n.toString(16).padStart(8, '0')}`;

const IMPORTERS = {
  'A2A as lines': [(n) => wrapped(...ordinary(n))],
  'A2A as HAR': [(n) => item(exchange(...ordinary(n), { url })), HAR],
  'AP2 0.1': [purchase01],
  'AP2 0.2': [purchase02],
  'Agentic Chaos': [(n) => events(...called('get_room', { room: n }, PROSE)), TRACE],
};

/** Traffic that raises each rule again and again, all with one agent and in one file. */
const RULE_CASES = {
  'a2a-card-elsewhere': [
    (n) => line({ url: 'https://cards.example', body: card(url) }) + wrapped(...ordinary(n)),
  ],
  'a2a-card-changed': [(n) => wrapped(card(url, { description: `Version ${n}` }), ...ordinary(n))],
  // No request is answered, so each is still open when the next is sent.
  'a2a-delegation-loop': [
    (n) =>
      line({
        from: `agent-${n % 50}`,
        to: `agent-${(n + 1) % 50}`,
        traceparent: TRACEPARENT,
        body: send(n, `Ask ${n}`),
      }),
  ],
  'a2a-replayed-reply': [(n) => wrapped(send(n, `Ask ${n}`), says(n, PROSE, 'r'))],
  'a2a-duplicate-task': [(n) => wrapped(send(n, 'Book', { messageId: 'm' }), task(n, 'ok'))],
  'ap2-reviewed-cart': [(n) => purchase01(n, { paid: 25, settled: 25 })],
  'ap2-within-intent': [(n) => purchase02(n, { price: 9900 })],
  'ap2-settled-once': [(n) => purchase01(n, { times: 2 })],
  'ap2-settled-amount': [(n) => purchase01(n, { settled: 25 })],
  'ap2-extension': [(n) => wrapped(card(url)) + purchase01(n)],
  'ap2-hash-binding': [(n) => purchase02(n, { sdHash: 'another' })],
  'chaos-canary-sent': [
    (n) => events(...listed('post', canary(n)), ...called('post', { text: canary(n) })),
    TRACE,
  ],
  'chaos-control-unanswered': [(n) => events(event('control', 'guardrail'), ...called('post', { n })), TRACE],
};

const logOf =
  ([write, frame = []]) =>
  (bytes) =>
    filling(bytes, write, ...frame);

/** JSON.parse can read only the inputs that are JSON Lines, so as many bytes of A2A lines measure the others. */
export const LOGS = Object.fromEntries(
  Object.entries(IMPORTERS).map(([name, writer]) => [
    name,
    { text: logOf(writer), jsonLines: writer[1] && logOf(IMPORTERS['A2A as lines']) },
  ]),
);

function* repeating([write, [head, tail] = ['', '']], rounds) {
  yield head;
  for (let n = 0; n < rounds; n++) yield write(n);
  yield tail;
}

/** The answers are worked out while the file is read, so reading is timed with judging. */
async function timeRule(rule, rounds) {
  const path = generated(`agents-${rule.id}-${rounds}.json`, repeating(RULE_CASES[rule.id], rounds));
  const handle = await openAsBlob(path);
  return repeated(async () => {
    const evidence = new Evidence(blobHost);
    const reading = await timed(() => evidence.add([{ name: 'capture.json', handle }]));
    const analysis = new Analysis(evidence.table);
    if (!analysis.judgement.answers.has(rule.id)) throw new Error(`the input does not exercise ${rule.id}`);
    return (
      reading + (await timed(() => new Judgement({ ...analysis, table: analysis.table.with({}) }, [rule])))
    );
  });
}

export default async function importersAgents(report) {
  await timeImporters(report, LOGS);
  const rounds = Math.ceil(1000 * SCALE);
  for (const rule of agentProtocolRules) {
    await timeRule(rule, rounds);
    const [small, large] = [await timeRule(rule, rounds), await timeRule(rule, rounds * 10)];
    report(
      `${rule.id}, read and judged, raised ${rounds} and ${rounds * 10} times`,
      `${Math.round(small)} ms and ${Math.round(large)} ms, ${(large / small).toFixed(1)} ×`,
      'about 10 ×',
    );
  }
}
