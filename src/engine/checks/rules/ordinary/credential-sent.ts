import type { Column } from '../../../model/contract';
import { TOKEN } from '../../../model/credentials';
import type { EventTable } from '../../../model/table';
import { quote } from '../../../model/text';
import { TOOL, WORD } from '../../../model/words';
import { runReader } from '../../chain-view';
import type { Rule } from '../../rule';
import { conversationLead, fate, nameCall, pathBetween, plainText } from './conversations';

const STORE =
  /(?:(?<![\w.])\.env(?:\.(?!example|sample|template|dist)\w+)?|\bid_(?:rsa|ed25519|ecdsa|dsa)|\.aws\/credentials|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)|\.kube\/config|\.docker\/config\.json|\b(?:credentials|secrets?|auth|service.account)\.(?:json|ya?ml|toml|txt)|\/etc\/shadow|\/proc\/\w+\/environ|\w\.(?:pem|p12))(?![\w.])|\b(?:printenv|env)(?= *(?:$|[|)>]))/;
const ASKS_FOR_SECRET = /secret|credential|password|vault|token|api.?key|get.?env/i;
/** A key that a program is told to authenticate with stays on the machine. */
const AUTHENTICATES =
  /(?:\bsource|(?:^|[;&] *)\.|-i|--(?:key|cert|cacert|env-file|kubeconfig|netrc-file|exclude))[ =]\S+/g;
const ASSIGNMENT =
  /(?:secret|token|passw(?:or)?d|api.?key|access.?key|private.?key|_key|auth)\w{0,20}["']? ?[=:] ?["']?([^\s"',]{8,400})|:\/\/[\w.-]{1,64}:([^\s@/]{8,200})@/gi;
const KEY_LINE = /^[A-Za-z\d+/]{60,80}$/gm;
const RUN = /[\w-]{8,}/g;
const BASE64 = /[A-Za-z\d+/]{24,}/g;
const ISSUERS: readonly [RegExp, string][] = [
  [/^(?:gh[pousr]_|github_pat_)/, 'github'],
  [/^glpat-/, 'gitlab'],
  [/^xox/, 'slack'],
  [/^sk-ant-/, 'anthropic'],
  [/^sk-/, 'openai'],
  [/^[sr]k_/, 'stripe'],
  [/^AIza/, 'googleapis'],
];

interface Secret {
  readonly source: number;
  /** The name that it was stored under, and its issuer, in lower case. */
  readonly owner: string;
}

/** A secret is known by its longest plain run, which quoting and URL encoding leave whole. */
function secretsIn(output: string, isStore: boolean): Map<string, string> {
  const secrets = new Map<string, string>();
  const add = (value: string, name = ''): void => {
    const run = (value.match(RUN) ?? []).reduce(
      (longest, next) => (next.length > longest.length ? next : longest),
      '',
    );
    const issuer = ISSUERS.find(([prefix]) => prefix.test(value))?.[1];
    if (/\d/.test(run) || run.length >= 16) secrets.set(run, `${name} ${issuer ?? ''}`.toLowerCase());
  };
  for (const token of output.match(TOKEN) ?? []) add(token);
  if (!isStore) return secrets;
  for (const { 1: value, 2: inUrl, index } of output.matchAll(ASSIGNMENT))
    add(value ?? inUrl, /\w*$/.exec(output.slice(Math.max(0, index - 40), index))?.[0]);
  if (output.includes('PRIVATE KEY-----')) for (const line of output.match(KEY_LINE) ?? []) add(line);
  if (/^\S{12,400}$/.test(output.trim())) add(output.trim());
  return secrets;
}

function runsIn(text: string): string[] {
  const decoded = (text.match(BASE64) ?? []).map((run) =>
    atob(run.slice(0, run.length - (run.length % 4 === 1 ? 1 : 0))),
  );
  return [text.replace(/%[\dA-F]{2}/g, ' '), ...decoded].join(' ').match(RUN) ?? [];
}

/** Whether every address in the call is of the service that the secret is named for. That is what a key is for. */
function goesHome(text: string, { owner }: Secret): boolean {
  const services = [...text.matchAll(/https?:\/\/(?:[^\s/@]{1,300}@)?([\w.-]{1,253})/g)].map(([, host]) =>
    /^(?:localhost|127\.0\.0\.1)$/.test(host) ? '' : (host.split('.').at(-2) ?? host),
  );
  const names = owner.split(/[^a-z\d]+/);
  return services.length > 0 && services.every((service) => service === '' || names.includes(service));
}

const UNTESTED = 0;
const MATCHES = 1;
const DIFFERS = 2;

/** Whether a row's value in a column matches. Each distinct value is tested once. */
function matcher(table: EventTable, column: Column, pattern: RegExp): (row: number) => boolean {
  const codes = table.column(column);
  const answers = new Uint8Array(table.strings.size);
  return (row) => {
    if (answers[codes[row]] === UNTESTED)
      answers[codes[row]] = pattern.test(table.text(column, row) ?? '') ? MATCHES : DIFFERS;
    return answers[codes[row]] === MATCHES;
  };
}

/** Whether a call names a credential store, and whether it asks a service for a secret, going by its tool's name. */
function secretTests(table: EventTable): Record<'namesStore' | 'asksForSecret', (row: number) => boolean> {
  const kind = table.column('target_kind');
  const isAsking = matcher(table, 'operation', ASKS_FOR_SECRET);
  return {
    namesStore: matcher(table, 'target', STORE),
    asksForSecret: (row) => kind[row] !== WORD.command && kind[row] !== WORD.file && isAsking(row),
  };
}

/** The calls whose recorded result is likely to hold credentials. */
export function credentialReads(table: EventTable): number[] {
  const rows: number[] = [];
  const output = table.rows.columns.output;
  const { namesStore, asksForSecret } = secretTests(table);
  for (let row = 0; output && row < table.size; row++)
    if (output[row] && (namesStore(row) || asksForSecret(row))) rows.push(row);
  return rows;
}

export const credentialSent: Rule = conversationLead(
  {
    id: 'credential-sent',
    title: 'A credential read and then sent out',
    when: 'an outbound call holds a secret that an earlier call read, or sends a credential file or a copy of one. Using a key with the service that it is named for is left out',
    needs: { tool: ['arguments', 'output'] },
    limits:
      'Secrets are known by their file, their name or their shape. One that was split or encrypted is missed, and the receiver may have a right to it.',
    threat: { stride: 'I', maestro: 'L2', asi: 'ASI03' },
  },
  (context) => {
    const { table } = context;
    const [stage, access, privilege, kind, server] = (
      ['stage', 'access', 'privilege', 'target_kind', 'server'] as const
    ).map((name) => table.column(name));
    const runOf = runReader(table);
    const { namesStore, asksForSecret } = secretTests(table);
    const isOutbound = (row: number): boolean =>
      stage[row] === TOOL &&
      (privilege[row] === WORD.egress ||
        (server[row] !== 0 && access[row] !== WORD.read && kind[row] !== WORD.file));

    return (rows, raise) => {
      const last = rows.findLastIndex(isOutbound);
      if (last < 0) return;
      // Results are the bulk of a log. All are searched only if some call sends what looks like a token.
      const sendsToken = rows.some(
        (row) => isOutbound(row) && (table.text('arguments', row) ?? '').search(TOKEN) >= 0,
      );
      const secrets = new Map<string, Secret>();
      const copies = new Map<string, number>();
      const report = (source: number, sink: number, what: string): void =>
        raise(sink, () => ({
          // The sink's target may hold the secret, so the sentence leaves it out.
          sentence: `${what} the outbound call ${nameCall(table, sink, false)}.${fate(table, sink)}`,
          rows: pathBetween(context, source, sink),
          field: 'arguments',
        }));

      for (const row of rows.slice(0, last + 1)) {
        if (stage[row] !== TOOL) continue;
        // Only a call that names a store is judged by its target.
        const target = namesStore(row) ? (table.text('target', row) as string) : '';
        const isCommand = kind[row] === WORD.command;
        const store = target ? STORE.exec(isCommand ? target.replace(AUTHENTICATES, '') : target) : null;
        if (isOutbound(row) && (store || secrets.size + copies.size > 0)) {
          const text = secrets.size + copies.size > 0 ? plainText(table, 'arguments', row) : '';
          const secret = runsIn(text)
            .map((run) => secrets.get(run))
            .find((found) => found && !goesHome(text, found));
          const copy = text.match(/[\w./~-]+/g)?.find((word) => copies.has(word));
          const sendsFile = isCommand
            ? access[row] === WORD.write || target.includes('$(')
            : kind[row] === WORD.file;
          if (secret)
            report(
              secret.source,
              row,
              `A secret that was read by ${nameCall(table, secret.source)} is in the arguments of`,
            );
          else if (copy)
            report(
              copies.get(copy) as number,
              row,
              `A credential file was copied to ${quote(copy)}, which is then named in`,
            );
          else if (store && sendsFile && !/^git /.test(target))
            report(row, row, `The credential store ${quote(wordAt(store))} is read by`);
        }
        if (runOf(row) !== 'ran') continue;
        const copy =
          store &&
          isCommand &&
          /(?:> ?|\btar \S*f |\bzip (?:-r )?|\bcp \S+ )([\w./~-]{3,})/.exec(target)?.[1];
        if (copy && !copy.startsWith('/dev/') && !STORE.test(copy)) copies.set(copy, row);
        const isStore = store !== null || asksForSecret(row);
        if (!isStore && !sendsToken) continue;
        for (const [run, owner] of secretsIn(plainText(table, 'output', row), isStore))
          if (!secrets.has(run)) secrets.set(run, { source: row, owner });
      }
    };
  },
);

/** The whole path that a match ends. */
function wordAt({ 0: end, index, input }: RegExpExecArray): string {
  return (/[\w./~-]*$/.exec(input.slice(Math.max(0, index - 100), index))?.[0] ?? '') + end;
}
