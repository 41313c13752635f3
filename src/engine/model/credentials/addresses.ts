/** The secrets in URLs and connection strings. */

import { isKeyAsUser, looksLikeKey } from './keys';
import { BARE, collect, collectIf, type Groups, type Span, shape } from './syntax';

const SLASHES = String.raw`:(?:\\?/){2}`;
const URL_USER = String.raw`${SLASHES}[^\s/:"'[]{0,200}:(?!\d{1,5}[/?#…])`;

const LOGINS = [
  shape(String.raw`${URL_USER}(?:([^\s/"']{1,400})|([a-z\d+/=]{8,200}))@`),
  // A sentence or an excerpt may have been cut before the `@`.
  shape(String.raw`${URL_USER}([^\s/"'@…]{1,400})…`),
  shape(String.raw`://((?=[\w-]{0,40}\d)[\w-]{20,400})(?::(?:x|x-oauth-basic)?)?@`),
  shape(String.raw`%3A%2F%2F[\w.-]{0,200}%3A(?!\d{1,5}%2F)((?:(?!%2F)[\w.%~-]){1,400})%40`),
  shape(String.raw`(?<=\w):([^\s:"']{1,200})@(?:tcp|unix)\(`),
  shape(String.raw`jdbc:oracle:\w{1,8}:\w{1,100}/([^\s@"']{1,200})@`),
];

const KEY_AS_USER = shape(
  String.raw`${SLASHES}(?<secret>[\w.+=~-]{1,400})(?=(?::(?<password>[^\s/"'@]{0,400}))?@)`,
);

/** After an `@`, a version or a digest, and so no host. */
const REVISION = String.raw`sha\d{3}:|latest\b|(?!\d{1,3}(?:\.\d{1,3}){3})v?\d+(?![\w-])`;
/** `a:b/c@d` is a user, a password and a host, or a host, a port and a path. */
const LOGIN_OR_PORT = shape(
  String.raw`(?<scheme>\w{0,20})${SLASHES}(?<name>[\w.%+-]{0,200}):(?![$%{</\\])(?<secret>(?:(?!://)[^\s"',]){1,200})(?<!/)@(?!${REVISION})[\w[]`,
);
const HIGHEST_PORT = 65_535;

function isPassword(text: string, { scheme = '', name = '' }: Groups): boolean {
  const [, port, mark, rest] = /^([^/?#]*)(.?)(.*)$/s.exec(text) ?? [];
  if (!mark) return false;
  const isHost = name.includes('.') || name === 'localhost';
  if (!/^[1-9]\d*$/.test(port) || Number(port) > HIGHEST_PORT) return !isHost || /^\d+$/.test(port);
  if (/[?&#][\w.%[\]-]+=/.test(text)) return false;
  if (mark !== '/' && !rest.includes('/')) return true;
  // A web service with no dot in its name has paths too, and an email address may end one.
  return !isHost && !(/^(?:http|ws)s?$/i.test(scheme) && rest.includes('/'));
}

/** Adds the passwords of addresses, and the keys that stand for their users. */
export function collectFromLogins(text: string, spans: Span[]): void {
  for (const login of LOGINS) collect(login, text, spans);
  collectIf(KEY_AS_USER, text, spans, (user, { password }) => isKeyAsUser(user, password));
  collectIf(LOGIN_OR_PORT, text, spans, isPassword);
}

const PARAMETER = String.raw`(?:[?&;]|\\u0026)`;

const SIGNED = [
  shape(`${PARAMETER}(?:x-amz-|x-goog-)?(?:sig|signature|session|j?sessionid|sid)=(${BARE}{8,})`),
  shape(String.raw`${PARAMETER}(?:key|code)=((?=[\w%.-]{0,40}\d)[\w%.-]{16,})`),
];

const KEY_PARAMETER = shape(
  String.raw`(?:${PARAMETER}|\s(?:-d|-F|--data[\w-]{0,10}|--form) \\{0,7}["']?)(?:(?:app|application|auth|client|consumer|developer|service|user)[_-]?)?key=(?<secret>[\w%.+/=~-]{0,400}[\w=~-])`,
);

/** Adds the signatures, session ids and keys among the parameters of a query or a form. */
export function collectFromQueries(text: string, spans: Span[]): void {
  for (const parameter of SIGNED) collect(parameter, text, spans);
  collectIf(KEY_PARAMETER, text, spans, looksLikeKey);
}
