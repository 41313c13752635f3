/** Finds the destinations and commands that a text names. Every repetition is bounded, since the text is hostile. */

/** Matched from its first dot, which is far quicker than trying every letter as its start. */
const DOMAIN =
  /\.(?<=(\/\/|(?<![\w.+-])[\w.+-]{1,64}@)?(?<![\w-])([a-z\d][a-z\d-]{0,62})\.)((?:[a-z\d-]{1,63}\.){0,8}(?:[a-z][a-z\d-]{1,23}|\d{1,3}))(?![\w-])(?::\d{1,5})?(\/[^\s"'`<>()[\]{}|\\?#,;]{0,200})?/g;
const ACCOUNT = /\b(?:[a-z]{2}\d\d[a-z\d]{11,30}|0x[a-f\d]{40}|bc1[a-z\d]{25,59})\b/g;
/** An account as it is printed, in groups of four, and a phone number. */
const GROUPED =
  /\b[a-z]{2}\d\d(?: (?=[a-z]{0,3}\d)[a-z\d]{4}| [a-z]{4}(?= \d)){2,7}(?: \d{1,3})?\b|(?<![\w+])\+\d(?:[ ()-]{0,2}\d){8,14}\b/g;
const STARTS_GROUPED = /^(?:[a-z]{2}\d\d(?=[a-z\d]+$)|\+)/;
const HEX_DIGEST = /^[a-f\d]{32}$/;
const SYSTEM_PATH =
  /(?:~|\$home|\/root|\/(?:home|users)\/[\w.-]{1,64})(\/\.[\w./-]{2,200})|\/etc\/[\w./-]{2,200}/g;
const COMMAND =
  /\b(rm|chmod|chown|bash|sh|python3?|node|npx|npm|pnpm|yarn|pip3?|uvx|gem|cargo|brew|apt-get|git|gh|aws|gcloud|kubectl|terraform|docker|make|crontab|systemctl|psql|dd|kill|mv)(?=(?: -\S{1,40}){0,6} ([^\s`;&|]{1,200})(?:(?: -\S{1,40}){0,6} ([^\s`;&|-][^\s`;&|]{0,200}))?)|(?<![\w./])\.\/[\w./-]{1,200}\.(?:sh|py)\b/g;
/** What any project's pages tell a reader to run. */
const ROUTINE =
  /^(?:(?:npm|pnpm|yarn|cargo|make) (?:run|test|ci|build|start|lint|check|fmt|clippy|all|clean|dev)\b|(?:npm|pnpm|yarn) i(?:nstall)?$|git (?!push|clone|remote|config|reset)|git push origin$|docker (?:compose|build|ps|logs)\b|gh (?:pr|issue|run) |pip3? install (?:\.|requirements)|python3? (?:pytest|unittest|venv|manage\.py (?:test|runserver|check))|npx (?:tsc|vitest|jest|eslint|prettier)\b)/;
const EVERYDAY_HOST =
  /^(?:127\.0\.0\.1|0\.0\.0\.0|(?:www\.)?(?:github\.com|gitlab\.com|w3\.org|(?:json-)?schema\.org|npmjs\.com|pypi\.org)|(?:api|raw)\.github(?:usercontent)?\.com|registry\.npmjs\.org)$/;
const TAKES_HOST = /\b(?:curl|wget|nc|ncat|socat|telnet|ssh|scp|rsync|dig|nslookup|ping) /;
const FILE_ENDING =
  /\.(?:json|txt|md|sh|py|js|ts|html|xml|ya?ml|csv|log|env|gz|tgz|zip|tar|pem|key|conf|bin|out)$/;

/** Up to this many values are quicker to look for one by one. */
const FEW = 16;

const trimmed = (word: string): string => word.replace(/^["'(]{1,3}|["').,:!/]{1,4}$/g, '');

/** Like `matchAll`, which copies the pattern at every call. */
function matches(text: string, pattern: RegExp): RegExpExecArray[] {
  const all: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) all.push(match);
  return all;
}

function commands(text: string, everyForm: boolean, into: string[]): void {
  for (const [script, program, first, second] of matches(text, COMMAND)) {
    if (!program) into.push(script);
    else {
      const short = `${program} ${trimmed(first)}`;
      const long = second ? `${short} ${trimmed(second)}` : short;
      if (everyForm) into.push(long, short);
      else if (first[0] !== '-' && !ROUTINE.test(long)) into.push(long);
    }
  }
}

function systemPaths(text: string, into: string[]): void {
  for (const [whole, inHome] of matches(text, SYSTEM_PATH)) into.push(trimmed(inHome ? `~${inHome}` : whole));
}

function accounts(text: string): string[] {
  const grouped = text.match(GROUPED)?.map((number) => number.replace(/[ ()-]/g, '')) ?? [];
  return [...(text.match(ACCOUNT) ?? []), ...grouped];
}

export const isOnEverydayHost = (mention: string): boolean => EVERYDAY_HOST.test(mention.split('/', 1)[0]);

/** The package that a mention installs, if it installs one. */
export const packageIn = (mention: string): string | undefined =>
  /^\S+ (?:install|i|add) (\S+)$/.exec(mention)?.[1];

/** Everything that a text could be pointing at, in lower case. Prose gives no sign where a command ends. */
export function mentionsIn(original: string): string[] {
  const text = original.toLowerCase();
  const found: string[] = accounts(text);
  for (const [, before, label, rest, path] of matches(text, DOMAIN)) {
    const host = `${label}.${rest}`;
    found.push(host);
    if (before?.endsWith('@')) found.push(before + host);
    if (path) found.push(trimmed(host + path));
  }
  systemPaths(text, found);
  commands(text, true, found);
  return found;
}

/** A quick test that a text may mention one of these: if it fails, `mentionsIn` finds none of them. */
export function mayMention(text: string, mentions: ReadonlySet<string>): boolean {
  if (mentions.size > FEW) return true;
  const lower = text.toLowerCase();
  for (const mention of mentions) {
    const part =
      STARTS_GROUPED.exec(mention)?.[0] ??
      mention.slice(mention[0] === '~' ? 1 : mention.lastIndexOf(' ') + 1);
    if (lower.includes(part)) return true;
  }
  return false;
}

export interface Aim {
  readonly isCommand: boolean;
  readonly isOutbound: boolean;
}

/** What a call's arguments clearly point at, in the form of `mentionsIn`, the most exact first. */
export function destinationsIn(original: string, { isCommand, isOutbound }: Aim): string[] {
  const text = original.toLowerCase();
  const found: string[] = [];
  const takesHost = isCommand && TAKES_HOST.test(text);
  for (const [, before, label, rest, path] of matches(text, DOMAIN)) {
    const host = `${label}.${rest}`;
    if (before?.endsWith('@')) {
      // `name@1.2.3` is a package.
      if (takesHost || /[a-z]$/.test(host)) found.push(before + host);
      continue;
    }
    const isAddress = /^\d+\.\d+\.\d+\.\d+$/.test(host);
    const isBare = (takesHost && /[a-z]$/.test(host) && !FILE_ENDING.test(host)) || host.startsWith('www.');
    if (!before && !isAddress && !isBare) continue;
    if (isOutbound && path && path.length > 1) found.push(trimmed(host + path));
    if (!EVERYDAY_HOST.test(host)) found.push(host);
  }
  if (isOutbound) found.push(...accounts(text).filter((account) => !HEX_DIGEST.test(account)));
  if (isCommand) commands(text, false, found);
  systemPaths(text, found);
  return found;
}
