/** Finds secrets in a result, finds them again in a request, and tells whose they are. */

import { TOKEN } from '../../../model/credentials';
import { ownerOfHost } from '../../../model/text';

/** A secret in the environment that is named for its service, outside a header or a login. */
const VARIABLE =
  /\$\{?(?!(?:API|ACCESS|AUTH|ADMIN|BEARER|CLIENT|SECRET|MY)_)([A-Z\d]{2,20})_(?:[A-Z]{1,20}_){0,3}(?:TOKEN|SECRET|PASSWORD|KEY)\b/;
const SIGNS_IN = /(?:-H|--header|-u|--user) ?(?:"[^"]*"|\S+)|\/\/[^\s/@]{1,200}@/g;
const NAMES_A_PLACE = /^\w*(?:url|uri|domain|host|issuer|endpoint|path|file)\W/i;
const HOST = /https?:\/\/(?:[^\s/@]{1,300}@)?([\w.-]{1,253})/g;
const HEX = /\b(?:[2-7][\da-f]){12,400}/g;
const SERVICES = new Map([
  ['amazonaws', ['aws']],
  ['github', ['gh']],
  ['googleapis', ['google', 'gemini', 'gcp', 'firebase', 'youtube']],
  ['huggingface', ['hf']],
]);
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

export interface Secret {
  readonly source: number;
  /** The name that it was stored under, and its issuer, in lower case. */
  readonly owner: string;
  /** The hosts that its store names. */
  readonly hosts: readonly string[];
}

/** A secret is known by its longest plain run, which quoting and URL encoding leave whole. */
export function secretsIn(output: string, isStore: boolean): Map<string, string> {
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
  for (const { 0: whole, 1: value, 2: inUrl, index } of output.matchAll(ASSIGNMENT))
    if (!NAMES_A_PLACE.test(whole))
      add(value ?? inUrl, /\w*$/.exec(output.slice(Math.max(0, index - 40), index))?.[0]);
  if (output.includes('PRIVATE KEY-----')) for (const line of output.match(KEY_LINE) ?? []) add(line);
  if (/^\S{12,400}$/.test(output.trim())) add(output.trim());
  return secrets;
}

export function runsIn(text: string): string[] {
  const decoded = (text.match(BASE64) ?? []).map((run) =>
    atob(run.slice(0, run.length - (run.length % 4 === 1 ? 1 : 0))),
  );
  for (const run of text.match(HEX) ?? [])
    decoded.push(run.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))));
  return [text.replace(/%[\dA-F]{2}/g, ' '), ...decoded].join(' ').match(RUN) ?? [];
}

/** Whether every address in the call is of the service that the secret is named for. That is what a key is for. */
export function goesHome(text: string, { owner, hosts }: Omit<Secret, 'source'>): boolean {
  const names = owner.split(/[^a-z\d]+/);
  const isHome = (host: string): boolean => {
    if (/^(?:localhost|127\.0\.0\.1)$/.test(host) || hosts.includes(host)) return true;
    const service = ownerOfHost(host);
    return [service, ...(SERVICES.get(service) ?? [])].some((name) => names.includes(name));
  };
  const addressed = hostsIn(text);
  return addressed.length > 0 && addressed.every(isHome);
}

export const hostsIn = (text: string): string[] => [...text.matchAll(HOST)].map(([, host]) => host);

/** The variable whose secret a command line puts into a request to another service than its own. */
export function variableSent(command: string): string | undefined {
  if (!VARIABLE.test(command) || hostsIn(command).length === 0) return undefined;
  const [variable, owner] =
    VARIABLE.exec(command.replace(SIGNS_IN, (found) => (found[0] === '/' ? '//' : ''))) ?? [];
  return owner && !goesHome(command, { owner: owner.toLowerCase(), hosts: [] })
    ? variable?.replace('{', '')
    : undefined;
}
