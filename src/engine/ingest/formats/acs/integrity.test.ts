import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { slh_dsa_shake_128f } from '@noble/post-quantum/slh-dsa.js';
import canonicalize from 'canonicalize';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  AcsSession,
  asGuardianLog,
  findingsOf,
  hmacSigner,
  item,
  leadsOf,
  SECRET,
  SECRET_HEX,
  sha256,
  stateCounts,
} from '../../../../testing/acs';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { gate } from '../../../views/status';

/** Lines: 1 handshake, 3 start, 5 message, 7 read, 9 its result, 11 memory, 13 mail, 15 its result, 17 end. */
function session(options = {}) {
  const acs = new AcsSession('session-1', options).open().say();
  acs.call('files.read', { path: item('/a', 'p1', 'agent_generated', ['prompt']), limit: 5, all: true });
  acs.send('memoryStore', { content: { value: 'note' } });
  return acs.call('mail.send', { to: 'team@example.com' }).close().lines;
}
const check = (lines, keys = [SECRET_HEX]) => load({ 'acs.jsonl': jsonl(lines) }, { keys });
const edited = (lines, from, to) => JSON.parse(JSON.stringify(lines).replace(from, to));
const links = ({ source }) => stateCounts(source, 'acs-chain');
const signatures = ({ source }) => stateCounts(source, 'acs-signature');
const places = (loaded) => findingsOf(loaded).map(({ rule, events }) => `${rule}:${events[0].line}`);

function leaves(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]));
}

describe('a signed session', () => {
  const shapes = {
    gateway: (lines) => lines,
    guardian: asGuardianLog,
    bare: (lines) => lines.map(({ envelope }) => envelope),
  };

  it.each(Object.keys(shapes))('is valid throughout as a %s log', async (shape) => {
    const loaded = await check(shapes[shape](session()));
    expect([signatures(loaded), links(loaded)]).toEqual([{ valid: 18 }, { valid: 8 }]);
    expect(loaded.chains[0].answers).toMatchObject({ 'acs-signature': 'holds', 'acs-chain': 'holds' });
    expect(findingsOf(loaded)).toEqual([]);
  });

  it('fails the gate when any covered value is changed', async () => {
    const original = session();
    // A signature does not cover its own label or the name of its algorithm.
    const covered = leaves(original).filter(
      (path) => path[1] === 'envelope' && (path.at(-2) !== 'signature' || path.at(-1) === 'value'),
    );
    const changes = fc.oneof(fc.string(), fc.integer(), fc.boolean(), fc.constant(null));
    const caught = async (path, change, shape) => {
      const lines = structuredClone(original);
      const holder = path.slice(0, -1).reduce((value, key) => value[key], lines);
      holder[path.at(-1)] = holder[path.at(-1)] === change ? `${change}x` : change;
      const loaded = await check(shapes[shape](lines));
      expect(gate(loaded.summary).code, path.join('.')).toBe(1);
      expect(findingsOf(loaded).map(({ rule }) => rule)).toContain('acs-signature');
    };
    for (const path of covered) await caught(path, 'changed', 'gateway');
    await fc.assert(
      fc.property(fc.constantFrom(...covered), changes, fc.constantFrom('gateway', 'bare'), caught),
      { seed: 4, numRuns: 200 },
    );
  }, 60000);

  it('catches a flipped verdict by its signature alone, at the line of the answer', async () => {
    const lines = session();
    lines[13].envelope.result.decision = 'ask';
    expect(places(await check(lines))).toEqual(['acs-signature:14']);
    expect(places(await check(lines, []))).toEqual([]);
  });

  it('violates the call whose result was edited, and survives convert', async () => {
    const loaded = await check(edited(session(), '"done"', '"gone"'));
    expect(places(loaded)).toEqual(['acs-signature:9', 'acs-chain:9']);
    expect(loaded.chains.map(({ verdict }) => verdict)).toEqual(['violated', 'unverifiable']);
    await expectRoundTrip(loaded);
  });

  it('fails the gate for a message that belongs to no call', async () => {
    const loaded = await check(edited(session(), '"note"', '"other"'));
    expect(places(loaded)).toEqual(['acs-signature:11', 'acs-chain:11']);
    expect(loaded.summary).toMatchObject({ chains: 3, violated: 1 });
    await expectRoundTrip(loaded);
  });

  it('cannot tell when a signature was stripped, or its algorithm is unknown', async () => {
    const lines = session();
    delete lines[13].envelope.result.signature;
    lines[7].envelope.result.signature.algorithm = 'ROT13';
    const loaded = await check(lines);
    expect(signatures(loaded)).toEqual({ valid: 16, unknown: 1 });
    expect(loaded.chains.map(({ answers }) => answers['acs-signature'])).toEqual([
      'cannot_tell',
      'cannot_tell',
    ]);
    expect(leadsOf(loaded, 'acs-signature')).toHaveLength(1);
  });

  it('is not accused because a number is too long for a double', async () => {
    const acs = new AcsSession()
      .open()
      .say()
      .call('pay', { account: 2 ** 70, id: '12345678901234567890', n: 2 ** 60 });
    expect(signatures(await check(acs.lines))).toEqual({ valid: 10 });
    expect(links(await check(acs.lines))).toEqual({ valid: 4 });
    expect(places(await check(edited(acs.lines, '67890"', '67891"')))).toContain('acs-signature:7');
  });
});

describe('keys', () => {
  it.each([
    ['hex', `${SECRET_HEX.toUpperCase()}\r\n`],
    ['hex with a prefix', `\uFEFF0x${SECRET_HEX}`],
    ['base64', `${SECRET.toString('base64')}\n`],
    ['URL-safe base64', SECRET.toString('base64url')],
    ['an environment file', `# keys\r\nOTHER=1\r\nexport ACS_HMAC_SECRET="${SECRET_HEX}"\r\n`],
    ['a JWK', JSON.stringify({ kty: 'oct', k: SECRET.toString('base64url') })],
  ])('are read as %s, and never echoed', async (_form, key) => {
    const loaded = await check(session(), ['another key', key]);
    expect(signatures(loaded)).toEqual({ valid: 18 });
    const all = JSON.stringify([loaded.events, loaded.sources, loaded.chains]).toLowerCase();
    for (const form of ['hex', 'base64'])
      expect(all).not.toContain(SECRET.toString(form).slice(0, 16).toLowerCase());
  });

  it('are also tried as text, as the Python adapters use them', async () => {
    const loaded = await check(session({ sign: hmacSigner(Buffer.from(SECRET_HEX)) }), [`${SECRET_HEX}\n`]);
    expect(signatures(loaded)).toEqual({ valid: 18 });
    expect(loaded.source.notices[0].sentence).toContain('read as text');
  });

  it.each([[[]], [['wrong']], [['-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----']]])(
    'leave signatures unchecked if they are %j',
    async (keys) => {
      const loaded = await check(session(), keys);
      expect(signatures(loaded)).toEqual({ unchecked: 18 });
      expect(loaded.chains[0].answers['acs-signature']).toBe('cannot_tell');
      expect(findingsOf(loaded)).toEqual([]);
    },
  );

  it('do not accuse a session that was signed under another key id', async () => {
    const other = new AcsSession('session-2', { sign: hmacSigner(Buffer.from('other'), 'key-2') })
      .open()
      .say();
    const loaded = await check([...session(), ...other.lines]);
    expect(signatures(loaded)).toEqual({ valid: 18, unchecked: 6 });
  });
});

describe.each([
  ['ML-DSA-65', ml_dsa65, 22],
  ['SLH-DSA-128f', slh_dsa_shake_128f, 18],
])('%s', (algorithm, scheme, headerBytes) => {
  const pair = (fill) => scheme.keygen(new Uint8Array(scheme.lengths.seed).fill(fill));
  const { secretKey, publicKey } = pair(1);
  const base64 = (bytes) => Buffer.from(bytes).toString('base64');
  const signAnswers = (text) => ({
    algorithm,
    key_id: 'g1',
    value: base64(scheme.sign(Buffer.from(text), secretKey)),
  });
  const acs = new AcsSession('s', { sign: null, signAnswers });
  acs.request('pay', { amount: 1 }, { decision: 'deny' });
  const forged = edited(acs.lines, 'deny', 'allow');
  const keyFile = (more = {}) =>
    JSON.stringify({ keys: [{ key_id: 'g1', algorithm, public_key: base64(publicKey) }], ...more });

  it('verifies with a raw key, a PEM or a key file', async () => {
    const pem = `-----BEGIN PUBLIC KEY-----\n${base64([...Array(headerBytes).fill(0x30), ...publicKey])}\n-----END PUBLIC KEY-----\n`;
    for (const key of [base64(publicKey), pem, keyFile()])
      expect(signatures(await check(acs.lines, [key]))).toEqual({ valid: 1 });
  }, 30000);

  it('is broken under the key that is listed for it, and unchecked under a stranger or a revoked one', async () => {
    expect(places(await check(forged, [keyFile()]))).toEqual(['acs-signature:2']);
    const revoked = keyFile({ revoked: [{ key_id: 'g1', revoked_at: '2026-01-01T00:00:00Z' }] });
    for (const key of [base64(pair(2).publicKey), revoked])
      expect(signatures(await check(acs.lines, [key]))).toEqual({ unchecked: 1 });
  }, 30000);

  it('never takes a listed public key for an HMAC secret', async () => {
    const lines = session({ sign: hmacSigner(Buffer.from(publicKey), 'g1') });
    expect(signatures(await check(lines, [keyFile()]))).toEqual({ unchecked: 18 });
  });
});

describe('the audit chain', () => {
  const unsigned = () => session({ sign: null });
  const only = async (lines, keys = []) => {
    const findings = findingsOf(await check(lines, keys));
    expect(findings).toHaveLength(1);
    return `${findings[0].events[0].line}: ${findings[0].sentence}`;
  };

  it('locates an edit without a key', async () => {
    expect(await only(edited(unsigned(), 'team@', 'thief@'))).toMatch(/^13: .*it was edited, or records/);
  });

  it('locates an edited head', async () => {
    const lines = unsigned();
    lines[11].envelope.result.chain_hash = '0'.repeat(64);
    expect(await only(lines)).toMatch(/^11: The head published .* was edited/);
  });

  it('locates a gap, and with a key tells it from an edit', async () => {
    expect(await only(session().toSpliced(10, 2), [SECRET_HEX])).toMatch(/^11: The audit chain has a gap/);
  });

  it('locates a reordering, but lets exchanges that overlap be chained in either order', async () => {
    const lines = unsigned();
    const [memory, mail] = [lines.slice(10, 12), lines.slice(12, 14)];
    expect(await only(lines.toSpliced(10, 4, ...mail, ...memory))).toMatch(/^11: The records were reordered/);
    const overlapping = lines.toSpliced(10, 4, mail[0], memory[0], memory[1], mail[1]);
    expect(links(await check(asGuardianLog(overlapping)))).toEqual({ valid: 8 });
  });

  it('says where an unverified end lies, and accuses nobody of it or of a missing start', async () => {
    const cut = await check(unsigned().slice(0, 14));
    expect(cut.source.notices.find(({ sentence }) => sentence.includes('end is unverified')).at.line).toBe(
      14,
    );
    const late = await check(unsigned().slice(6));
    expect(links(late)).toEqual({ valid: 5, unchecked: 1 });
    expect([...findingsOf(cut), ...findingsOf(late)]).toEqual([]);
  });

  it('proves a cut-off end by the head that the parent states', async () => {
    const parent = new AcsSession('parent').open().say();
    parent.send('subagentStart', { subagent_session_id: 'child' });
    const child = new AcsSession('child', {}, parent.lines).open().call('a', {}).call('b', {});
    parent.send('subagentStop', { subagent_session_id: 'child', final_chain_hash: child.head });
    expect(findingsOf(await check(parent.lines))).toEqual([]);
    expect(await only(parent.lines.toSpliced(16, 4))).toMatch(
      /^15: The end of a sub-agent’s session is cut off/,
    );
  });

  it('allows for unanswered requests that were chained or not', async () => {
    const acs = new AcsSession().open().say();
    for (const chained of [true, false, true]) acs.request('a', {}, null, { chained });
    expect(links(await check(acs.close().lines))).toEqual({ valid: 3 });
  });

  it('keeps an unknown recipe, and records delivered twice, apart from a break', async () => {
    const foreign = await check(session({ entry: { timestamp: 'the Guardian’s own' } }));
    expect(links(foreign)).toEqual({ unknown: 8 });
    for (const lines of [session().flatMap((line) => [line, line]), [...session(), ...session()]]) {
      const twice = await check(lines);
      expect([twice.summary.chains, findingsOf(twice), links(twice)]).toEqual([2, [], { valid: 8 }]);
    }
  });
});

describe.each(['early', 'later', 'standard'])('a Guardian’s own entries, in the %s recipe', (recipe) => {
  let previous = recipe === 'early' ? '0'.repeat(64) : null;
  const lines = [1, 2, 3, 4].map((seq) => {
    const line = {
      prev_hash: previous,
      session_id: 's',
      seq,
      recorded_at: `2026-10-01T09:00:0${seq}Z`,
      method: 'steps/toolCallRequest',
      request_id: `r${seq}`,
      tool_name: 'Bash',
    };
    const entry = {
      entry_id: `s:${seq}`,
      step_id: line.request_id,
      step_type: line.method,
      timestamp: line.recorded_at,
    };
    previous =
      recipe === 'early'
        ? sha256(JSON.stringify(Object.values(line)))
        : sha256(canonicalize(entry), Buffer.from(previous ?? '', 'hex'));
    return recipe === 'standard'
      ? { ...entry, previous_hash: line.prev_hash, entry_hash: previous }
      : { ...line, hash: previous };
  });

  it('tell an edit, a gap and a reordering apart', async () => {
    const said = async (changed) =>
      findingsOf(await check(changed)).map(
        ({ sentence, events }) => `${events[0].line} ${/edited|gap|reordered/.exec(sentence)}`,
      );
    expect(links(await check(lines))).toEqual({ valid: 4 });
    expect(await said(edited(lines, '"r2"', '"r9"'))).toEqual(['2 edited']);
    expect(await said(lines.toSpliced(1, 1))).toEqual(['2 gap']);
    expect(await said([lines[0], lines[2], lines[1], lines[3]])).toEqual(['2 reordered']);
    expect(await said(lines.slice(1))).toEqual([]);
    expect(links(await check(edited(lines, /2026/g, '2025')))).toEqual({ unknown: 4 });
  });
});
