import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { manifestIn, V1_CASE } from '../../testing/cases';
import { blobHost } from '../ingest/host';
import { describeChain } from '../views/chain';
import { contractEvents } from '../views/events';
import { Workspace } from '../workspace';
import { readCaseFile } from './case-file';
import { caseworkSchema } from './casework';
import { locateAnnotations } from './locate';
import { upgrade } from './version';

const BYTES = readFileSync(V1_CASE);
const { tracebind_case: _, exported: __, evidence: listed, ...parts } = manifestIn(BYTES);

test('the version 1 fixture is frozen', () => {
  expect(createHash('sha256').update(BYTES).digest('hex')).toBe(
    '5e672b25108315ab598f2d5c6d6933e0cf61711f76cc37b6894162e44c7e5d94',
  );
});

test('the version 1 fixture opens whole, and each part takes effect', async () => {
  const { work, evidence } = await readCaseFile(new Blob([BYTES]), blobHost);
  expect(work).toMatchObject(parts);
  expect(evidence).toMatchObject(listed);

  const workspace = new Workspace(blobHost);
  workspace.evidence.options = { mappings: work.mappings, zone: work.zone };
  await workspace.evidence.add(evidence);
  workspace.adopt(work.casework);
  const analysis = workspace.analysis();
  const events = [...contractEvents(workspace.evidence.table)];
  expect(events).toHaveLength(21);
  const mapped = events.find(({ operation }) => operation === 'invoice.void');
  expect(Date.parse(mapped.timestamp)).toBe(Date.UTC(2026, 0, 1, 10));
  expect(analysis.assumptions).toMatchObject({
    offsets: { ledger: 250 },
    judgements: [
      { child: 'split-effect', parent: 'split-tool', action: 'confirm' },
      { child: 'stray-effect', parent: 'stray-tool', action: 'reject' },
    ],
  });
  const findings = analysis.ordered().flatMap((chain) => describeChain(analysis, chain).findings);
  expect(findings.map(({ rule }) => rule).sort()).toEqual(['own/no-frozen-invoices', 'target-binding']);
  const [finding, chain, ...others] = locateAnnotations(analysis, work.casework.annotations).map(
    ({ id }) => id,
  );
  expect(work.casework.report).toMatchObject({ findings: [finding], chains: [chain] });
  expect(others).toEqual([expect.any(String), expect.any(String)]);
});

test('casework has no field that the newest fixture lacks: a new field needs a new version', () => {
  const unused = (schema, values, path) =>
    schema.items
      ? unused(schema.items, values.flat(), path)
      : Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => {
          const held = values.map((value) => value[name]).filter((value) => value !== undefined);
          return held.length > 0 ? unused(inner, held, `${path}.${name}`) : [`${path}.${name}`];
        });
  const schema = z.toJSONSchema(caseworkSchema);
  expect(unused(schema, [parts.casework], 'casework')).toEqual([]);
  expect(unused(schema, [{ ...parts.casework, report: {} }], 'casework')).toContain(
    'casework.report.summary',
  );
});

test('a manifest takes each step from its own version on', () => {
  const steps = ['two', 'three'].map((name) => (older) => ({ ...older, steps: [...older.steps, name] }));
  const from = (tracebind_case) => upgrade({ tracebind_case, steps: [] }, steps);
  expect(from(1)).toEqual({ tracebind_case: 3, steps: ['two', 'three'] });
  expect(from(2).steps).toEqual(['three']);
  expect(from(3).steps).toEqual([]);
});
