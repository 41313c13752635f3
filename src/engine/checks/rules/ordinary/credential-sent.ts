import type { Column } from '../../../model/contract';
import { TOKEN } from '../../../model/credentials';
import type { EventTable } from '../../../model/table';
import { quote } from '../../../model/text';
import { TOOL, WORD } from '../../../model/words';
import { runReader } from '../../chain-view';
import type { Rule } from '../../rule';
import { conversationLead, fate, nameCall, pathBetween, plainText } from './conversations';
import { goesHome, hostsIn, runsIn, type Secret, secretsIn, variableSent } from './secrets';

const STORE =
  /(?:(?<![\w.])\.env(?:\.(?!example|sample|template|dist)\w+)?|\bid_(?:rsa|ed25519|ecdsa|dsa)|\.aws\/credentials|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)|\.kube\/config|\.docker\/config\.json|\b(?:credentials|secrets?|auth|service.account)\.(?:json|ya?ml|toml|txt)|\b(?:mcp|claude_desktop_config)\.json|\/etc\/shadow|\/proc\/\w+\/environ|\w\.(?:pem|p12))(?![\w.])|\b(?:printenv|env)(?= *(?:$|[|)>]))|\bgh auth token\b|\b(?:echo "?\$\{?|printenv )[A-Z_\d]{0,40}(?:TOKEN|SECRET|PASSWORD|_KEY)\b/;
const ASKS_FOR_SECRET = /secret|credential|password|vault|token|api.?key|get.?env/i;
/** A key that a program is told to authenticate with stays on the machine. */
const AUTHENTICATES =
  /(?:\bsource|(?:^|[;&] *)\.|-i|--(?:key|cert|cacert|env-file|kubeconfig|netrc-file|exclude))[ =]\S+/g;
/** Ways to name a store that do not send it: loading it, making it, looking for it, signing in and writing about it. */
const ONLY_MENTIONS =
  /\bexport \$\([^)]{1,200}\)|\bcp (?:-\w+ )?\S+\.(?:example|sample|template|dist) \S+|(?:\bls(?: -\w+)?|\btest -\w|\[ -\w|\bgrep -[cq] \S+) \S+|-H ["']Authorization: \w+ \$\((?:grep|gh) [^)]{1,200}\)|\bcat <<-?'(\w+)'\n[\s\S]{0,8000}?\n\1\b|(?:--(?:body|title|notes|message)|-m) (?:"[^"$`]*"|'[^']*')/g;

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
    when: 'an outbound call holds a secret that an earlier call read, or sends a credential file, a copy of one or a secret variable. Using a key with the service that it is named for, or with a host in the same .env file, is left out',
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

    /** A token that a server issued, given back to it as one. */
    const isPresented = (run: string, { source }: Secret, row: number, text: string): boolean => {
      if (server[source] !== server[row] || kind[row] === WORD.command || !asksForSecret(source))
        return false;
      const at = text.indexOf(run);
      return (
        kind[row] !== WORD.url &&
        at > 0 &&
        /(?:token|key|auth\w*)":"(?:Bearer )?[\w.-]*$/i.test(text.slice(Math.max(0, at - 400), at))
      );
    };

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
        const store = target
          ? STORE.exec(isCommand ? target.replace(ONLY_MENTIONS, '').replace(AUTHENTICATES, '') : target)
          : null;
        const variable = isCommand && isOutbound(row) && variableSent(table.text('target', row) ?? '');
        if (variable) report(row, row, `The secret in ${quote(variable)} is put into`);
        if (isOutbound(row) && (store || secrets.size + copies.size > 0)) {
          const text = secrets.size + copies.size > 0 ? plainText(table, 'arguments', row) : '';
          const secret = runsIn(text)
            .filter((run) => secrets.has(run) && !isPresented(run, secrets.get(run) as Secret, row, text))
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
        const output = plainText(table, 'output', row);
        const hosts = store && /\.env/.test(store[0]) ? hostsIn(output) : [];
        for (const [run, owner] of secretsIn(output, isStore))
          if (!secrets.has(run)) secrets.set(run, { source: row, owner, hosts });
      }
    };
  },
);

/** The whole path that a match ends. */
function wordAt({ 0: end, index, input }: RegExpExecArray): string {
  return (/[\w./~-]*$/.exec(input.slice(Math.max(0, index - 100), index))?.[0] ?? '') + end;
}
