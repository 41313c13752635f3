import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readCaseFile } from '../../src/engine/case/case-file';
import { ownRules } from '../../src/engine/checks/own';
import { STARTER } from '../../src/engine/checks/own/starter';
import { DateReader } from '../../src/engine/ingest/formats/mapped/dates';
import { previewMapping } from '../../src/engine/ingest/formats/mapped/preview';
import { mappingText, parseMapping } from '../../src/engine/ingest/formats/mapped/schema';
import { SHIPPED_MAPPINGS } from '../../src/engine/ingest/formats/mapped/shipped';
import { suggestMapping } from '../../src/engine/ingest/formats/mapped/suggest';
import { Head } from '../../src/engine/ingest/head';
import { blobHost } from '../../src/engine/ingest/host';
import { formatTime, parseTime } from '../../src/engine/model/time';
import { Workspace } from '../../src/engine/workspace';
import { SECRET, SECRET_HEX } from '../../src/testing/acs';
import { MANIFEST, V1_CASE } from '../../src/testing/cases';
import { load } from '../../src/testing/load';
import { ROOT } from '../support/site';
import { fuzz, TIMEOUT, unlessRefused } from './campaign';
import { exercise, expectViews } from './exercise';
import { mutate, mutateBytes, mutateText, pick } from './mutate';
import { SEEDS } from './seeds';

const fixture = (path) => readFileSync(`${ROOT}src/engine/${path}`);
const LOGS = [...SEEDS.values()].flat();

/** Damaged input is refused in plain words or else works, and the campaign must see both. */
async function fuzzParser(rounds, generate, read, use) {
  const outcomes = new Set();
  await fuzz(rounds, generate, async (input, random) => {
    const result = await unlessRefused(() => read(input, random));
    outcomes.add(result === undefined ? 'refused' : 'used');
    if (result !== undefined) await use(result, random, input);
  });
  expect([...outcomes].sort()).toEqual(['refused', 'used']);
}

// biome-ignore format: a table
const TIMES = [
  '2026-01-31T10:00:00.123456789+02:00', '9999-12-31 23:59:59Z', '0001-01-01T00:00:00-01:00', '1767225600.5', '1767225600000000000',
  '31.01.2026 10:00', '1/31/2026 1:00:00 PM', '31/Jan/2026:10:00:00 +0000', 'Sat, 31 Jan 2026 10:00:00 CET', '46053.5',
];

test('a time is refused, or survives being written and read', TIMEOUT, () =>
  fuzzParser(
    2000,
    (random) =>
      pick(random, [
        (time) => mutateText(random, time),
        (time) => `${mutateBytes(random, Buffer.from(time))}`,
        (time) => time.replace(/\d/g, (digit) => pick(random, [0, 9, ...digit.repeat(8)])),
      ])(pick(random, TIMES)),
    (text, random) => new DateReader(pick(random, [undefined, 'Europe/Berlin', '-11:00'])).read(text),
    (text) => {
      const instant = parseTime(text);
      expect(instant).toBeDefined();
      expect(parseTime(formatTime(instant))).toEqual(instant);
    },
  ),
);

test('a damaged mapping is refused, or reads its log', TIMEOUT, () => {
  const pairs = [
    [
      fixture('ingest/formats/mapped/fixtures/mapping-v1.json'),
      fixture('ingest/formats/mapped/fixtures/gate-log.csv'),
    ],
    ...SHIPPED_MAPPINGS.map((mapping) => [mappingText(mapping), SEEDS.get(mapping.name)[0]]),
  ];
  let log = Buffer.alloc(0);
  return fuzzParser(
    300,
    (random) => {
      const pair = pick(random, pairs);
      log = pair[1];
      return mutateText(random, `${pair[0]}`);
    },
    parseMapping,
    async (mapping, random, text) => {
      previewMapping(new Head(log, true), mapping);
      await exercise({ log }, random, { mappings: [text] });
    },
  );
});

test('the mapping that is suggested for any log is valid', TIMEOUT, () =>
  fuzzParser(
    80,
    (random) => (random.between(0, 9) ? mutate(random, pick(random, LOGS)) : Buffer.from([0, 255])),
    (log) => suggestMapping(new Head(log, true), 'suggested'),
    (mapping, _, log) => previewMapping(new Head(log, true), parseMapping(mappingText(mapping))),
  ),
);

test('damaged rules are refused, or judge a log', TIMEOUT, () => {
  const files = [STARTER, `${fixture('checks/own/fixtures/version-1.yaml')}`];
  const texts = files.flatMap((text) => [text, JSON.stringify(parse(text))]);
  return fuzzParser(
    200,
    (random) => mutateText(random, pick(random, texts)),
    (text) => ownRules(text),
    async (assumptions, random) => expectViews(await load({ log: pick(random, LOGS) }, { assumptions })),
  );
});

test('a damaged key file costs no event', TIMEOUT, () => {
  const key = { kty: 'oct', kid: 'k1', k: SECRET.toString('base64url') };
  const texts = [SECRET_HEX, `k1=${SECRET_HEX}`, JSON.stringify({ keys: [key] })];
  return fuzz(
    40,
    (random) => `${mutate(random, pick(random, texts))}`,
    async (text, random) => {
      const log = pick(random, SEEDS.get('acs'));
      const { source } = await load({ log }, { keys: [text] });
      expect(source.error).toBeUndefined();
      expect(source.events).toBeGreaterThanOrEqual((await load({ log })).source.events);
    },
  );
});

test('a damaged case file is refused, or opens', TIMEOUT, () => {
  const file = readFileSync(V1_CASE);
  const members = unzipSync(file);
  const withManifest = (random) =>
    zipSync(
      { ...members, [MANIFEST]: Buffer.from(mutateText(random, `${Buffer.from(members[MANIFEST])}`)) },
      { level: 0 },
    );
  return fuzzParser(
    200,
    (random) => (random.between(0, 2) ? withManifest(random) : mutateBytes(random, file)),
    async (bytes) => {
      const { work, evidence } = await readCaseFile(new Blob([bytes]), blobHost);
      const workspace = new Workspace(blobHost);
      workspace.evidence.options = { mappings: work.mappings, zone: work.zone };
      await workspace.evidence.add(evidence);
      workspace.adopt(work.casework);
      return workspace;
    },
    (workspace) => expectViews({ analysis: workspace.analysis() }),
  );
});
