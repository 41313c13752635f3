import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../src/engine/checks/catalogue';
import { FAULT_INFO } from '../src/engine/checks/fault-info';
import { TAXONOMIES } from '../src/engine/checks/threats';
import { allFormats } from '../src/engine/ingest/registry';
import { eventJsonSchema, FIELD_NAMES, FIELDS, RECEIPT_FIELDS } from '../src/engine/model/contract';
import { PROFILE_INFO } from '../src/engine/profiles/info';
import { ROOT } from './support/site';

const cell = (text) =>
  text.replaceAll('|', '\\|').replace(/`[^`]*`|</g, (match) => (match === '<' ? '&lt;' : match));
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
const code = (text) => `\`${text}\``;
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

const fields = (names) =>
  table(
    ['Field', 'Profile', 'Type', 'Meaning'],
    names.map((name) => {
      const { profile, kind, words, about } = FIELDS[name];
      return [code(name), PROFILE_INFO[profile].label, words?.map(code).join(', ') ?? kind, about];
    }),
  );

function rules(kind, group) {
  const rows = RULES.filter((rule) => rule.kind === kind && rule.group === group).map(
    ({ id, when, limits, stages, threat, inEveryProfile }) => [
      code(id) + (inEveryProfile ? ' †' : ''),
      sentence(when) + (limits ? ` *${limits}*` : ''),
      stages.length === 4 ? 'any' : stages.join(', '),
      Object.values(threat).join(' '),
    ],
  );
  return rows.length > 0
    ? [
        table(
          [
            kind === 'rule' ? 'Rule' : 'Lead',
            kind === 'rule' ? 'Violated when' : 'Raised when',
            'Stage',
            'Tags',
          ],
          rows,
        ),
      ]
    : [];
}

const BLOCKS = {
  'receipt fields': () => fields(RECEIPT_FIELDS),
  'import fields': () => fields(FIELD_NAMES.filter((name) => !RECEIPT_FIELDS.includes(name))),
  profiles: () =>
    table(
      ['Profile', 'Name', 'Links by', 'Cannot see'],
      Object.entries(PROFILE_INFO).map(([id, { name, linksBy, cannotSee }]) => [
        code(id),
        name,
        linksBy,
        cannotSee,
      ]),
    ),
  faults: () =>
    table(
      ['Fault', 'Signature', 'Consistent with', '`inject` does this'],
      Object.entries(FAULT_INFO).map(([id, { title, signature, consistentWith, injected }]) => [
        `${id} ${title}`,
        signature,
        sentence(consistentWith),
        injected,
      ]),
    ),
  rules: () =>
    [...new Set(RULES.map(({ group }) => group))]
      .flatMap((group) => [`## ${group}`, ...rules('rule', group), ...rules('lead', group)])
      .join('\n\n'),
  taxonomies: () =>
    table(
      ['Taxonomy', 'Edition', 'Tags'],
      Object.values(TAXONOMIES).map(({ title, edition, names }) => [
        title,
        edition,
        Object.entries(names)
          .map((tag) => tag.join(' '))
          .join('; '),
      ]),
    ),
  formats: () =>
    table(
      ['Format', 'Where it is found', 'Receipts', 'Can show', 'Cannot show'],
      allFormats().map(({ id, title, foundAt, carries, proves, cannotProve }) => [
        `${title} (${code(id)})`,
        foundAt,
        carries.join(', ') || 'none',
        proves,
        cannotProve,
      ]),
    ),
};

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(`${ROOT}docs`)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(ROOT + page, 'utf8');
const GENERATED = /(<!-- generated: (.+?) -->\n)[\s\S]*?(<!-- end -->)/g;

// `npx vitest run e2e/docs -u` writes these again.
test.each(PAGES.filter((page) => read(page).search(GENERATED) >= 0))(
  'the tables in %s say what the code says',
  async (page) => {
    await expect(
      read(page).replace(GENERATED, (_, start, name, end) => `${start}\n${BLOCKS[name]()}\n\n${end}`),
    ).toMatchFileSnapshot(ROOT + page);
  },
);

test('the JSON Schema is that of the contract', async () => {
  await expect(`${JSON.stringify(eventJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    `${ROOT}docs/evidence-contract.schema.json`,
  );
});

test('every link between pages leads somewhere, and the README lists every page', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((target) => !existsSync(ROOT + target))).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});
