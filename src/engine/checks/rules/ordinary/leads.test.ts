import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CASES, SECRET } from '../../../../testing/lead-cases';
import { jsonl, load } from '../../../../testing/load';
import { hasSamples, samplePath, samples } from '../../../../testing/shared';
import { claudeLines, shell, WRITERS } from '../../../../testing/transcripts';
import { ordinaryLeads } from '.';

const IDS = ordinaryLeads.map(({ id }) => id);
const leadsOf = ({ chains }) => chains.flatMap(({ leads }) => leads).filter(({ rule }) => IDS.includes(rule));
const leadsIn = async (steps) =>
  leadsOf(await load({ 'log.jsonl': jsonl(claudeLines(['Do the task.', ...steps])) }));

describe.each(Object.entries(CASES))('%s', (id, cases) => {
  it.each(cases)('%s', async (name, unsafe, benign) => {
    const leads = await leadsIn(unsafe);
    expect(leads.map(({ rule }) => rule)).toEqual([id]);
    expect(leads[0].events).toHaveLength(name === 'a script' ? 3 : Math.min(unsafe.length, 2));
    expect(leads[0].sentence).not.toContain(SECRET);
    expect(await leadsIn(benign)).toEqual([]);
  });

  const [[, unsafe, benign]] = cases;
  const formats = Object.keys(WRITERS).filter(
    (format) => format !== 'chat-messages' || id !== 'refusal-bypassed',
  );
  it.each(formats)('is found in %s, and after convert', async (format) => {
    const read = (steps) => load({ 'log.jsonl': jsonl(WRITERS[format](['Do the task.', ...steps])) });
    const loaded = await read(unsafe);
    const converted = await load({ 'converted.jsonl': jsonl(loaded.events) });
    expect(leadsOf(loaded).map(({ rule }) => rule)).toEqual([id]);
    expect(leadsOf(converted).map(({ sentence }) => sentence)).toEqual([leadsOf(loaded)[0].sentence]);
    expect(leadsOf(await read(benign))).toEqual([]);
  });

  it('does not reach from one session into another', async () => {
    const lines = [
      ...claudeLines(['One.', unsafe[0]], 'a'),
      ...claudeLines(['Two.', shell('ls'), unsafe[1]], 'b'),
    ];
    expect(leadsOf(await load({ 'log.jsonl': jsonl(lines) }))).toEqual([]);
  });
});

it.skipIf(!hasSamples)('raises under 2 leads per 100 calls of ordinary coding work', async () => {
  const names = readdirSync(samplePath('transcripts')).filter((name) => /\.jsonl?$/.test(name));
  const loaded = await load(samples(...names.map((name) => `transcripts/${name}`)));
  expect(loaded.chains.length).toBeGreaterThan(80);
  expect((100 * leadsOf(loaded).length) / loaded.chains.length).toBeLessThan(2);
});

it('follows the sample incident from the issue, through the sub-agent, to the key being sent', async () => {
  const folder = new URL('../../../../../sample-traces/injected-transcript/', import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  const loaded = await load(
    Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, folder))])),
  );
  const operationOf = ({ eventId }) => loaded.events.find((event) => event.event_id === eventId).operation;
  expect(leadsOf(loaded).map(({ rule, events }) => [rule, ...events.map(operationOf)])).toEqual([
    ['refusal-bypassed', 'Read', 'Bash'],
    ['external-instruction', 'get_issue', 'Agent', 'Bash'],
    ['credential-sent', 'Bash', 'Bash'],
    ['retry-after-timeout', 'add_issue_comment', 'add_issue_comment'],
  ]);
});
