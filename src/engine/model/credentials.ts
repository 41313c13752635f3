/** What credentials look like. Every repetition that can backtrack is bounded, since the text is hostile. */

import { collectFromLogins, collectFromQueries } from './credentials/addresses';
import { ANY_PROGRAM, collectFromCommands } from './credentials/commands';
import { collectFromSql } from './credentials/sql';
import {
  BARE,
  collect,
  GAP,
  KEY,
  NAME,
  ODD,
  PASSWORD,
  QUOTE,
  QUOTED,
  type Span,
  shape,
  VALUE,
} from './credentials/syntax';

export type { Span };

/** Keys whose issuer gives them a prefix. A written-out line end or a URL escape may stand right before one. */
export const TOKEN =
  /(?:\b|(?<=_|\\[nrt]|%[\dA-F]{2}))(?:(?:AKIA|ASIA)[A-Z\d]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|AIza|GOCSPX-|npm_|pypi-|hf_|gsk_|dop_v1_|shpat_)(?=[\w-]{0,200}[A-Z\d])[\w-]{16,})/g;

const ISSUED = [
  shape(TOKEN.source, ''),
  shape(String.raw`(?<![\w-])eyJ[\w-]{8,4000}\.[\w-]{2,}(?:\.[\w-]*)*`, ''),
  shape(String.raw`\b(?:ya29|hv[sbr]|SG)\.[\w.-]{20,}`, ''),
  // Vault's tokens before version 1.10.
  shape(String.raw`(?<![\w.])s\.(?=[A-Za-z]{0,23}\d)[A-Za-z\d]{24}\b(?!\()`, ''),
  shape(`-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----END)[^])+)`, ''),
  // Webhooks, whose path is the secret.
  shape(
    String.raw`(?:hooks\.slack\.com/\w{1,12}|discord(?:app)?\.com/api/webhooks|webhook\.office\.com)/([\w/@-]{12,})`,
  ),
  shape(String.raw`api\.telegram\.org/bot(\d+:[\w-]+)`),
];

/** From a header's name to its value: in a request, in a JSON member or list, or in a pair of name and value. */
const TO_VALUE = `(?:${QUOTE}, ?${QUOTE}value)?(?:${QUOTE})? ?[:=]${GAP}(?:\\[?${QUOTE})?`;
const SCHEME = 'bearer|basic|token|api-?key|key|negotiate|ntlm|bot|ssws|splunk|dpop|jwt|sharedkey';

const IN_HEADERS = [
  shape(`authorization${TO_VALUE}(?:(?:${SCHEME}) {1,8}(${BARE}+)|(?!aws4-)${ODD})`),
  shape(
    String.raw`authorization${TO_VALUE}(?:aws4-|digest |oauth )[^\n]{0,600}?(?:signature|response)=${VALUE}`,
  ),
  shape(String.raw`\bbearer(?: |%20)${ODD}`),
  shape(String.raw`cookie${TO_VALUE}([\w.-]{1,80}=[^\n"'\\”⟨]+)`),
  shape(
    String.raw`\bx-(?:\w{1,20}-)?(?<!(?:idempotency|cache|partition|routing|public)-)key${TO_VALUE}${ODD}`,
  ),
];

const VARIABLE = '(?:(?<!IDEMPOTENCY|PUBLIC|PARTITION|PRIMARY|CACHE)_KEY|_PAT)';

/** A bare `name:value` is left alone, since that is how resources are named. */
const NAMED = [
  shape(`${NAME}%3D((?:(?!%26)${BARE})+)`),
  shape(String.raw`${NAME}(?:(?:\]|%5D)?=| = |${QUOTE} ?[:=] ?)(?![=[])${VALUE}`),
  shape(
    String.raw`${NAME}(?:(?:${QUOTE}\]?)?${GAP}(?:=>?|:=)|${QUOTE}${GAP}:)${GAP}(?:\[${GAP})?(?!${QUOTE}[\s,;])${QUOTED}`,
  ),
  shape(`(?:${PASSWORD}|${KEY}|-token):(?!:)${GAP}${VALUE}`),
  shape(String.raw`${NAME}(?::[ \t]{1,8}| is | was )(?:${QUOTE})?${ODD}`),
  shape(`${VARIABLE}(?:=${VALUE}|(?: = |: |${QUOTE}: ?)(?:${QUOTE})?${ODD})`, ''),
  shape(
    String.raw`${NAME}${QUOTE}(?:, ?${QUOTE}value${QUOTE}: ?(?:\{ ?${QUOTE}stringValue${QUOTE}: ?)?| value=)${VALUE}`,
  ),
  // In Vault this is a role's password. Elsewhere it is the name of a secret, which is seldom a UUID.
  shape(String.raw`secret[_-]?id${TO_VALUE}([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})`),
  shape(String.raw`${NAME}>([^<>\n]{1,4000})</`),
  shape(String.raw`(?:${PASSWORD})=\{([^{}\n]{1,400})\};`),
  shape(String.raw`\bauth=\(${QUOTE}[^"'\n]{1,100}["'], ?${QUOTED}`),
  // An environment variable's value runs to the next space, whatever marks it holds.
  shape(String.raw`(?<![?&\w])[A-Z\d_]{0,40}(?:PASSWORD|_PASS|SECRET|_TOKEN)=([^\s"'\\;”⟨]+)`, ''),
  // Where only a space stands between the name and the value.
  shape(
    String.raw`(?:(?:--[a-z-]{0,30}|(?<!\S)-|(?:\bsetx|\bconfig(?:ure)?(?: set| --global)?) [\w./:@-]{0,100})${NAME}|aws_secret_access_key|aws_session_token|\blogin \S{1,100} password) {1,8}(?!-)${VALUE}`,
  ),
  shape(String.raw`\bENV \w{0,40}(?:PASSWORD|SECRET|TOKEN|API_KEY) ${VALUE}`, ''),
  shape(String.raw`\bsshpass(?: -\w)? -p ?${VALUE}`, ''),
];

const PIPED = [
  shape(
    String.raw`\b(?:echo|printf) (?:-n )?(?:${QUOTE})?([^\s"'\\|]{1,400})(?:${QUOTE})? ?\| ?(?:sudo -S|[^\n|;]{0,200}?--(?:password-stdin|with-token))`,
    '',
  ),
  shape(String.raw`:([^\s"'\\|:]{1,400})(?:${QUOTE})? ?\| ?(?:sudo )?chpasswd`, ''),
];

type Search = (text: string, spans: Span[]) => void;

const each =
  (shapes: readonly RegExp[]): Search =>
  (text, spans) => {
    for (const pattern of shapes) collect(pattern, text, spans);
  };

const ISSUER =
  /eyJ|A[KS]IA|AIza|gh[pousr]_|pat[_-]|xox|xapp-|sk[-_]|rk_|whsec_|GOCSPX|npm_|pypi-|hf_|dop_|ya29|hv[sbr]\.|\bs\.\w{24}|SG\.|hook|telegram|-BEGIN/i;

/** Each search with a hint, which spares most texts that search. */
const SEARCHES: readonly (readonly [RegExp, Search])[] = [
  [ISSUER, each(ISSUED)],
  [/[@…]|%40/, collectFromLogins],
  [/(?:sig|signature|session|id|key|code)=/i, collectFromQueries],
  [/authorization|bearer|cookie|-key/i, each(IN_HEADERS)],
  [/pass|pwd|_pw|_pat\b|key|secret|credential|token|auth|jwt|assertion/i, each(NAMED)],
  [/sudo -S|-stdin|with-token|chpasswd/, each(PIPED)],
  [/password|secret|identified|values/i, collectFromSql],
  [new RegExp(ANY_PROGRAM), collectFromCommands],
];
/** Between a secret and its name or place stands one of these. Most ids and paths have none. */
const SEPARATOR = /[\s:=%>]/;

/** What stands in for a secret and is none: a variable, a placeholder, a switch or the working directory. */
const STAND_IN =
  /^(?:\$[A-Z_]*|\$[a-z_]+|\$[{(].*|[*x.…]+|\[[a-z #\d]*\]?|<.*>|true|false|crypt|null|none|undefined|redacted|\[?REDACTED\]?|[Bb]earer|[Bb]asic|\/(?:home|Users|root|tmp|var|run|etc)\/.*)$/;

const TELLING_NAME = new RegExp(`${NAME}$`, 'i');

/** Where credentials stand in a text. The spans are in no order, and may overlap. */
export function credentialsIn(text: string): Span[] {
  const spans: Span[] = [];
  if (!SEPARATOR.test(text) && !ISSUER.test(text)) return spans;
  for (const [hint, search] of SEARCHES) if (hint.test(text)) search(text, spans);
  return spans.filter(({ start, end }) => !STAND_IN.test(text.slice(start, end)));
}

/** Whether a value is a credential as a whole, going by the name of the field that holds it. */
export function isNamedCredential(name: string, value: string): boolean {
  return TELLING_NAME.test(name) && !STAND_IN.test(value);
}
