import { isKeyAsUser } from './keys';
import { BARE, collect, collectIf, type Groups, ODD, QUOTE, QUOTED, type Span, shape, VALUE } from './syntax';

const WORD = String.raw`[^\s"'\\”⟨]`;
const ARGUMENT = `(?!-)${VALUE}`;

/** A user's name and password as one argument. */
function login(separator: string): string {
  const user = String.raw`[^\s${separator}"']{0,100}${separator}`;
  return String.raw`(?:${QUOTE}${user}([^\n"'\\”⟨]+)|${user}(?:${QUOTED}|(${WORD}+)))`;
}

const CURL_USER = '(?:-[fgiIkLsSv]{0,8}[uU] {0,8}|--(?:proxy-)?user[ =])';

const HTTPIE = 'https?(?= )';
const HTTPIE_USER = '(?:-a|--auth)[ =]';

/** Programs, and where each takes a secret among its arguments. To other programs the same options mean other things. */
const OPTIONS: Readonly<Record<string, readonly string[]>> = {
  curl: [
    `${CURL_USER}${login(':')}`,
    String.raw`${CURL_USER}(?:${QUOTE})?((?=[\w-]{0,40}\d)[\w-]{16,400}):?(?!${WORD})`,
    String.raw`(?:-b|--cookie) (?:${QUOTE}([\w.-]{1,80}=[^\n"'\\”⟨]+)|([\w.-]{1,80}=${WORD}+))`,
  ],
  [HTTPIE]: [`${HTTPIE_USER}${login(':')}`],
  'mysql\\w{0,8}|mariadb|7z[az]?': [`-p${VALUE}`],
  '(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore|export|import)?': [`-p ?${ARGUMENT}`],
  'redis-cli': [`(?:-a|AUTH|auth) ${ARGUMENT}`],
  'sqlcmd|bcp|(?:un)?zip': [`-P ?${ARGUMENT}`],
  'ldap(?:search|add|modify|delete|whoami)': [`-w ?${ARGUMENT}`],
  'smbclient|rpcclient': [`-U ?${login('%')}`],
  lftp: [`-u ${login(',')}`],
  sqlplus: [String.raw`\w{1,100}/([^\s/@"']{1,200})@`],
  htpasswd: [String.raw`-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \S{1,200} \S{1,100} ${ARGUMENT}`],
  'vault login': [`(?<=^ )(?!-|${BARE}{1,40}=)${ODD}`],
  'gh secret set': [`(?:-b|--body) ${ARGUMENT}`],
  'ConvertTo-SecureString': [`(?:(?<=^ )|-String )${ARGUMENT}`],
};

/** The options for a login whose user may be a key. */
const USER_OPTIONS: Readonly<Record<string, string>> = { curl: CURL_USER, [HTTPIE]: HTTPIE_USER };
const USER = String.raw`(?:${QUOTE})?(?<secret>[^\s"'\\:”⟨]{1,400})(?::(?<password>${WORD}{0,400}))?`;

const isKey = (user: string, { password }: Groups): boolean => isKeyAsUser(user, password);

const PROGRAMS = Object.entries(OPTIONS).map(([program, options]) => ({
  program: new RegExp(String.raw`(?:\b|(?<=\\[nt]))(?:${program})\b`, 'g'),
  options: options.map((option) => shape(String.raw`(?<=\s)${option}`, '')),
  user: USER_OPTIONS[program] && shape(String.raw`(?<=\s)${USER_OPTIONS[program]}${USER}`, ''),
}));

export const ANY_PROGRAM = Object.keys(OPTIONS).join('|');

/** A command ends at a separator outside quotes, or at the end of a line that is not continued. */
function commandEnd(text: string, start: number): number {
  let quote = '';
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quote) quote = character === quote ? '' : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (character === ';' || character === '|' || text.startsWith('&&', at)) return at;
    else if (character === '\n' && text[at - (text[at - 1] === '\r' ? 2 : 1)] !== '\\') return at;
  }
  return text.length;
}

/** Adds the secrets that commands take as arguments. */
export function collectFromCommands(text: string, spans: Span[]): void {
  for (const { program, options, user } of PROGRAMS) {
    while (program.test(text)) {
      const start = program.lastIndex;
      program.lastIndex = commandEnd(text, start);
      const command = text.slice(start, program.lastIndex);
      for (const option of options) collect(option, command, spans, start);
      if (user) collectIf(user, command, spans, isKey, start);
    }
  }
}
