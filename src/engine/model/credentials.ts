/** What credentials look like. Every repetition that can backtrack is bounded, since the text is hostile. */

/** Keys whose issuer gives them a prefix. A written-out line end or a URL escape may stand right before one. */
export const TOKEN =
  /(?:\b|(?<=_|\\[nrt]|%[\dA-F]{2}))(?:(?:AKIA|ASIA)[A-Z\d]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|AIza|GOCSPX-|npm_|pypi-|hf_|gsk_|dop_v1_|shpat_)(?=[\w-]{0,200}[A-Z\d])[\w-]{16,})/g;

/** A stretch of a text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const PASSWORD = 'pass(?:w(?:or)?d|phrase)|(?<![a-z])(?:pass|pwd)';
const KEY = '(?:api|access|secret|private|account|signing|encryption|master|subscription|license)[_-]?key';
/** Cursors and retry ids are called tokens too. */
const NAME = `(?:${PASSWORD}|${KEY}|secret|credentials?|(?<!(?:page|next|continuation|progress|idempotency|client)[_-]?)token|(?<![a-z])auth)`;
const QUOTE = String.raw`\\{0,7}["']`;
const BARE = String.raw`[^\s"'\x60\\&;,<>(){}“”⟨]`;
/** A value in quotes, which may be escaped as JSON within JSON, or else a bare word. */
const VALUE = String.raw`(?:"((?:[^"\\\n]|\\.){1,4000})|\\{1,7}"((?:(?!\\{1,7}")[^\n]){1,4000})|'([^'\n]{1,4000})|(${BARE}+))`;
/** A bare word that is no ordinary word: it has a digit, or is long. */
const ODD = String.raw`((?=${BARE}{0,40}\d|${BARE}{16})${BARE}{6,})`;

const shape = (source: string, flags = 'i'): RegExp => new RegExp(source, `dg${flags}`);

/** In each, the secret is the group that matched, or the whole match if there is none. */
const SHAPES: readonly RegExp[] = [
  shape(TOKEN.source, ''),
  shape(String.raw`(?<![\w-])eyJ[\w-]{8,4000}\.[\w-]{2,}(?:\.[\w-]*)*`, ''),
  shape(String.raw`\b(?:ya29|hvs|SG)\.[\w.-]{20,}`, ''),
  shape(`-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----END)[^])+)`, ''),
  // In URLs: a password, a token in place of the user, a signed query, and webhooks whose path is the secret.
  shape(String.raw`:(?:\\?/){2}[^\s/:"']{0,200}:(?!\d{1,5}[/?#])([^\s/"']{1,400})@`),
  shape(String.raw`://((?=[\w-]{0,40}\d)[\w-]{20,400})@`),
  shape(`[?&](?:x-amz-|x-goog-)?(?:sig|signature|jwt|session|sessionid|sid)=(${BARE}{8,})`),
  shape(String.raw`[?&](?:key|code)=((?=[\w%.-]{0,40}\d)[\w%.-]{16,})`),
  shape(
    String.raw`(?:hooks\.slack\.com/\w{1,12}|discord(?:app)?\.com/api/webhooks|webhook\.office\.com)/([\w/@-]{12,})`,
  ),
  shape(String.raw`api\.telegram\.org/bot(\d+:[\w-]+)`),
  shape(`${NAME}%3D((?:(?!%26)${BARE})+)`),
  // In headers.
  shape(
    `authorization(?:${QUOTE})? ?[:=] ?(?:${QUOTE})?(?:(?:bearer|basic|token|digest|apikey|negotiate) (${BARE}+)|${ODD})`,
  ),
  shape(String.raw`\bbearer(?: |%20)${ODD}`),
  shape(String.raw`cookie(?:${QUOTE})?: ?(?:${QUOTE})?([\w.-]{1,80}=[^\n"'\\”⟨]+)`),
  // Under a telling name. A bare `name:value` is left alone, since that is how resources are named.
  shape(`${NAME}(?:=| = |${QUOTE} ?[:=] ?)(?![=[])${VALUE}`),
  shape(String.raw`(?:${PASSWORD}|${KEY}|-token):(?!:)[ \t]{0,8}${VALUE}`),
  shape(String.raw`${NAME}(?::[ \t]{1,8}| is | was )(?:${QUOTE})?${ODD}`),
  shape(`(?<!IDEMPOTENCY|PUBLIC|PARTITION|PRIMARY|CACHE)_KEY=${VALUE}`, ''),
  shape(`${NAME}${QUOTE}, ?${QUOTE}value${QUOTE}: ?${VALUE}`),
  // An environment variable's value runs to the next space, whatever marks it holds.
  shape(String.raw`(?<![?&\w])[A-Z\d_]{0,40}(?:PASSWORD|SECRET)=([^\s"'\\;”⟨]+)`, ''),
  // In commands and statements.
  shape(`(?:--[a-z-]{0,30}${NAME}|aws_secret_access_key|aws_session_token) (?!-)${VALUE}`),
  shape(
    String.raw`\bcurl\b[^\n|;]{0,400}? (?:-u ?|--user[ =])(?:${QUOTE})?[^\s:"']{0,100}:([^\s"'\\”⟨]+)`,
    '',
  ),
  shape(
    String.raw`\b(?:(?:mysql\w{0,8}|mariadb)\b[^\n|;]{0,200}? -p|(?:sshpass|docker login|az login)\b[^\n|;]{0,200}? -p ?|redis-cli\b[^\n|;]{0,200}? -a )${VALUE}`,
    '',
  ),
  shape(String.raw`\b(?:identified by|password) '([^'\n]{1,400})'`),
];

/** Spares most texts the search for each shape. */
const HINT =
  /pass|pwd|key|secret|credential|token|auth|bearer|cookie|identified|\/[^/@]{1,600}@|[?&]|eyJ|A[KS]IA|AIza|gh[pousr]_|_pat_|pat[_-]|xox|xapp-|sk[-_]|rk_|whsec_|GOCSPX|npm_|pypi-|hf_|dop_|ya29|hvs\.|SG\.|hook|telegram| -[pua]|--user/i;
/** What stands in for a secret and is none: a variable, a placeholder, a switch or the working directory. */
const STAND_IN =
  /^(?:\$[A-Z_]*|\$[a-z_]+|\$[{(].*|[*x.…]+|\[[a-z #\d]*\]?|<.*>|true|false|null|none|undefined|redacted|\[?REDACTED\]?|[Bb]earer|[Bb]asic|\/(?:home|Users|root|tmp|var|run|etc)\/.*)$/;

/** Where credentials stand in a text. The spans are in no order, and may overlap. */
export function credentialsIn(text: string): Span[] {
  const spans: Span[] = [];
  if (!HINT.test(text)) return spans;
  for (const pattern of SHAPES) {
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0];
      const value = text.slice(start, end);
      if (!STAND_IN.test(value)) spans.push({ start, end });
    }
  }
  return spans;
}
