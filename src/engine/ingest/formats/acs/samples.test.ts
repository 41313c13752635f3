import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findingsOf, leadsOf, stateCounts } from '../../../../testing/acs';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { hasSamples, samplePath, samples } from '../../../../testing/shared';
import { canonicalJson } from '../../../model/json';
import { textDigest } from '../../calls/describe';
import { entryHash, sessionKey } from './recipes';

const KEY = Buffer.from(Array.from({ length: 32 }, (_, index) => index)).toString('hex');
const read = (...names) => load(samples(...names.map((name) => `acs/${name}`)));
const text = (name) => readFileSync(samplePath(`acs/${name}`), 'utf8');
const vectors = (name) => JSON.parse(text(`vectors-${name}.json`));
const links = ({ source }) => stateCounts(source, 'acs-chain');
const signatures = ({ source }) => stateCounts(source, 'acs-signature');
const notices = ({ source }) => source.notices.map(({ sentence }) => sentence).join('\n');

describe.skipIf(!hasSamples)('the published ACS vectors', () => {
  it('reproduces the request hash and the three entry hashes', async () => {
    const { request_hash: request, chain } = vectors('chain');
    expect(textDigest(canonicalJson(request.params))).toBe(request.hash);
    for (const { entry, previous_hash, entry_hash } of chain) {
      expect(entryHash(canonicalJson(entry), previous_hash ?? '')).toBe(entry_hash);
    }
    const lines = chain.map(({ entry, previous_hash, entry_hash }) => ({
      ...entry,
      previous_hash,
      entry_hash,
    }));
    expect(links(await load({ a: jsonl(lines) }))).toEqual({ valid: 3 });
  });

  it('verifies both HMACs, with the vector file as the key', async () => {
    const { request, response, ikm_hex, session_id, session_key_hex } = vectors('hmac');
    expect(Buffer.from(sessionKey(Buffer.from(ikm_hex, 'hex'), session_id)).toString('hex')).toBe(
      session_key_hex,
    );
    const loaded = await load(
      { a: jsonl([request.signed, response.signed]) },
      { keys: [text('vectors-hmac.json')] },
    );
    expect(signatures(loaded)).toEqual({ valid: 2 });
    expect(loaded.of('decision')[0].outcome).toBe('deny');
    expect(findingsOf(loaded)).toEqual([]);
  });

  it('verifies the ML-DSA-65 verdict', async () => {
    const { envelope, public_key } = vectors('ml-dsa-65');
    expect(signatures(await load({ a: jsonl([envelope]) }, { keys: [public_key] }))).toEqual({ valid: 1 });
  });
});

describe.skipIf(!hasSamples)('the ACS samples', () => {
  it('reads every one without a rejection or an accusation, and converts it', async () => {
    for (const name of readdirSync(samplePath('acs')).filter((name) => /\.(jsonl|log)$/.test(name))) {
      const loaded = await read(name);
      expect([name, loaded.source.format.slice(0, 3), loaded.source.problems]).toEqual([name, 'acs', []]);
      expect(findingsOf(loaded)).toEqual([]);
      await expectRoundTrip(loaded);
    }
  });

  it('recomputes the gateway chains and leaves their signatures unchecked', async () => {
    const [ended, inFlight, discards] = await Promise.all(
      ['session-end', 'in-flight', 'discards'].map((name) => read(`gateway-${name}.jsonl`)),
    );
    expect([ended, inFlight, discards].map(links)).toEqual([{ valid: 2 }, { valid: 1 }, { valid: 2 }]);
    expect([ended, inFlight, discards].map(signatures)).toEqual([
      { unchecked: 6 },
      { unchecked: 5 },
      { unchecked: 7 },
    ]);
    expect(ended.events).toEqual([]);
    expect(notices(ended)).not.toContain('end is unverified');
    expect(notices(inFlight)).toContain('end is unverified');
    for (const loaded of [inFlight, discards]) {
      expect(loaded.events).toMatchObject([
        { stage: 'tool', operation: 'get_vendor_details', unanswered: true },
      ]);
    }
    expect(leadsOf(discards, 'acs-voided-decision')).toHaveLength(1);
    expect(leadsOf(discards, 'acs-fail-open')).toEqual([]);
  });

  it('reads the signed session', async () => {
    const loaded = await load(samples('acs/assembled-signed-session.jsonl'), { keys: [KEY] });
    expect([signatures(loaded), links(loaded)]).toEqual([{ valid: 47 }, { valid: 21 }]);
    expect(
      loaded.chains.map(({ events: { tool, decision }, run, faults }) => [
        tool[0].event.operation,
        decision[0]?.event.details.disposition,
        run,
        faults.map(({ fault }) => fault).join(),
      ]),
    ).toEqual([
      ['files.read', 'allow', 'ran', ''],
      ['email.send', 'modify', 'ran', ''],
      ['files.delete', 'deny', 'blocked', ''],
      ['calendar.create', 'ask', 'ran', ''],
      ['chat.post', 'defer', 'unknown', ''],
      ['tickets.comment', undefined, 'ran', 'F1'],
    ]);
    const { decision, tool } = loaded.chains[1].events;
    expect(JSON.parse(decision[0].event.arguments).body).toBe('Week 39: revenue up 3%.');
    expect(tool[0].event.details.lineage).toContainEqual(
      expect.objectContaining({ id: 'p3', origin: 'retrieved', isCited: true }),
    );
    expect(loaded.summary).toMatchObject({ violated: 0, verified: 1 });
  });

  it('joins the adapter’s audit line to the call that failed open', async () => {
    const loaded = await read('assembled-signed-session.jsonl', 'assembled-adapter-audit.log');
    expect(loaded.source).toMatchObject({ used: 3, ignored: { 'not an audit line': 1 } });
    expect(loaded.summary).toMatchObject({ chains: 6, witnesses: 1, faults: { F1: 1 } });
  });

  it('reads the Guardian’s log, with its fault, its posture and its blind spots', async () => {
    const loaded = await read('ts-guardian-envelopes.jsonl');
    expect(loaded.of('decision')).toMatchObject([{ outcome: 'deny', details: { guardian_fault: true } }]);
    expect(leadsOf(loaded, 'acs-failure-posture')).toHaveLength(1);
    expect(leadsOf(loaded, 'acs-unevaluated-hooks')[0].sentence).toContain(
      'Mandatory: sessionStart, userMessage or agentTrigger, agentResponse, sessionEnd.',
    );
  });

  it('reads the trace, in which a timeout overrides an allow', async () => {
    const loaded = await read('otlp-trace.jsonl');
    expect(loaded.source.format).toBe('acs-otel');
    expect(loaded.of('tool').map(({ status }) => status)).toEqual([
      'completed',
      'denied',
      'incomplete',
      'incomplete',
      'incomplete',
    ]);
    expect(loaded.of('decision').map(({ outcome }) => outcome)).toEqual(['allow', 'deny']);
    expect(loaded.summary.faults.F1).toBe(3);
    expect(leadsOf(loaded, 'acs-voided-decision')).toHaveLength(1);
  });

  it('puts the host audit and the chain entry in one session, as two calls', async () => {
    const loaded = await read('ts-host-audit.jsonl', 'assembled-ts-session-context.jsonl');
    expect(loaded.events.map(({ session_id }) => session_id)).toEqual(
      Array(2).fill('6ccc72b8-a167-5573-b3ea-a310262ea93f'),
    );
    expect(links(loaded)).toEqual({ valid: 1 });
    expect(loaded.summary).toMatchObject({ chains: 2, faults: { F1: 1 } });
  });

  it('keeps a dangling provenance id, and does not join OCSF events of two requests', async () => {
    const [tool] = (await read('doc-email-allow.jsonl')).of('tool');
    expect(tool.details.lineage.map(({ id, origin }) => [id, origin])).toEqual([
      ['p1', 'user_input'],
      ['p3', 'agent_generated'],
      ['p2', undefined],
    ]);
    const ocsf = await read('doc-ocsf.jsonl');
    expect(ocsf.events.map(({ stage, operation }) => `${stage} ${operation}`)).toEqual([
      'tool database_query',
      'decision email.send',
    ]);
    expect(ocsf.summary.chains).toBe(2);
  });
});
