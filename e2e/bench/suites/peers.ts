import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { CLI } from '../../support/cli';
import { ROOT } from '../../support/site';
import { FOLDER, repeated, SCALE, timed } from '../measure';
import { plantedChanges, receiptsFile } from '../receipts';

/** Each peer joins every event to its parent, and counts those in which one of these differs. It does no more. */
const BINDINGS = [
  'trace_id',
  'action_id',
  'principal',
  'operation',
  'target',
  'args_digest',
  'idempotency_key',
];
const COLUMNS = ['span_id', 'parent_id', ...BINDINGS];

const JOIN = `SELECT count(*) AS changes FROM events c JOIN events p ON c.parent_id = p.span_id WHERE ${BINDINGS.map((name) => `c.${name} <> p.${name}`).join(' OR ')}`;

/** `INDEX` would say the same, but takes quadratic time in jq 1.6. */
const JQ = `
  [inputs | fromjson? | [${COLUMNS.map((name) => `.${name}`)}]] | (map({(.[0]): .}) | add) as $by
  | map(select(.[1]) | . as $c | $by[.[1]] as $p
    | select(${BINDINGS.map((_, at) => `($c[${at + 2}] and $p[${at + 2}] and $c[${at + 2}] != $p[${at + 2}])`).join(' or ')}))
  | length`;

const DUCKDB = `
  import { DuckDBInstance } from '@duckdb/node-api';
  const duckdb = await (await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })).connect();
  const result = await duckdb.runAndReadAll(\`
    WITH events AS MATERIALIZED (FROM read_json($1, format = 'newline_delimited', ignore_errors = true,
      columns = {${COLUMNS.map((name) => `${name}: 'VARCHAR'`)}})) ${JOIN}\`, [process.argv[1]]);
  console.log(String(result.getRows()[0][0]));`;

/** lnav reads its formats from its home, and writes there too, so it is given one of its own. */
function lnavHome() {
  const home = join(FOLDER, 'lnav');
  const formats = join(home, '.lnav', 'formats', 'receipts');
  const receipts = {
    json: true,
    'timestamp-field': 'timestamp',
    'line-format': [{ field: 'span_id' }],
    'hide-extra': true,
    value: Object.fromEntries(COLUMNS.map((name) => [name, { kind: 'string' }])),
  };
  mkdirSync(formats, { recursive: true });
  const $schema = 'https://lnav.org/schemas/format-v1.schema.json';
  writeFileSync(join(formats, 'format.json'), JSON.stringify({ $schema, receipts }));
  return home;
}

const onPath = (program) => which.sync(program, { nothrow: true });
const versionOf = (program, flag) => /\d[\d.]+/.exec(`${spawnSync(program, [flag]).stdout}`)?.[0];

function peers(path) {
  const lnav = [
    `CREATE TEMP TABLE events AS SELECT ${COLUMNS} FROM receipts`,
    'CREATE INDEX spans ON events (span_id)',
    JOIN,
  ];
  const node = process.execPath;
  return [
    {
      name: 'jq',
      version: onPath('jq') && versionOf('jq', '--version'),
      command: ['jq', '-Rn', JQ, path],
      target: '4 ×, aim 10',
    },
    {
      name: 'lnav',
      version: onPath('lnav') && versionOf('lnav', '-V'),
      command: ['lnav', '-n', ...lnav.flatMap((sql) => ['-c', `;${sql}`]), '-c', ':write-csv-to -', path],
      env: { ...process.env, HOME: lnavHome(), XDG_CONFIG_HOME: undefined },
      target: '4 ×, aim 10',
    },
    {
      name: 'Native DuckDB',
      version:
        `${spawnSync(node, ['-p', "require('@duckdb/node-api').version()"], { cwd: ROOT }).stdout}`.trim(),
      command: [node, '--input-type=module', '-e', DUCKDB, path],
      target: 'aim 1 ×',
    },
  ];
}

export default async function (report) {
  const path = receiptsFile(1e6 * SCALE);
  const planted = plantedChanges(1e6 * SCALE);

  /** The whole process, which must print the planted count. */
  const time = ({ name, command: [program, ...args], env = process.env, count = /(\d+)\s*$/ }) =>
    repeated(() =>
      timed(() => {
        const { stdout, stderr } = spawnSync(program, args, {
          cwd: ROOT,
          env,
          encoding: 'utf8',
          maxBuffer: 1 << 30,
        });
        const found = Number(count.exec(stdout)?.[1].replaceAll(',', ''));
        if (found !== planted) throw new Error(`${name} found ${found} of ${planted} changes. ${stderr}`);
      }),
    );
  const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

  const ours = await time({
    name: 'check',
    command: [process.execPath, CLI, 'check', path],
    count: /· ([\d,]+) violated/,
  });
  report(`\`tracebind check\`, finding the ${planted} planted changes`, seconds(ours));
  for (const peer of peers(path)) {
    if (!peer.version) {
      report(peer.name, 'skipped: not installed', peer.target);
      continue;
    }
    const ms = await time(peer);
    report(
      `${peer.name} ${peer.version}`,
      `${seconds(ms)} = ${(ms / ours).toFixed(2)} × \`check\``,
      peer.target,
    );
  }
}
