/** Keys in places where an ordinary name may stand as well, so that only their spelling tells them apart. */

const ESCAPE = /%[\dA-F]{2}/gi;
const FILE_NAME = /\.[a-z][a-z\d]{1,3}$/;
const PATH = /\/|%2F/i;
const RUN = /[a-z\d]{5,}/gi;
/** The letter case changes more often than between the words of a name. */
const JUMBLED = /(?:[A-Z]{1,2}[a-z]{1,2}){4}/;
/** `bob`, `deploy01`, `ec2-user`, `j.doe`. */
const ACCOUNT = /^[a-z]{1,20}\d{0,2}(?:[._+-][a-z]{0,20}\d{0,2}){0,8}$/i;

const isMixed = (run: string): boolean => /\d/.test(run) && /[a-z]/i.test(run);

/** Unlike a word, a number, a name made of those, a path or a file's name. */
export function looksLikeKey(value: string): boolean {
  if (FILE_NAME.test(value)) return false;
  const isBase64 = /[a-z]/.test(value) && /[A-Z]/.test(value) && !/[._-]/.test(value);
  if (PATH.test(value) && !isBase64) return false;
  const runs = value.replace(ESCAPE, ' ').match(RUN) ?? [];
  return runs.some((run) => isMixed(run) || JUMBLED.test(run)) || (isBase64 && /(?:=|%3D)$/i.test(value));
}

/** What services that take a key for the user's name ask for as its password. */
const FILLER = /^(?:x|x-oauth-basic|api_token)?$/i;
const SHORT_NAME = /^(?:[A-Za-z][a-z]{0,7}|anonymous|[Aa]dministrator)$/;

/** Whether the user of a login is a key. With no real password, it is unless it is a short word. */
export function isKeyAsUser(user: string, password: string | undefined): boolean {
  if (!/^[\w.+/=~-]+$/.test(user)) return false;
  if (password !== undefined && FILLER.test(password)) return !SHORT_NAME.test(user);
  if (ACCOUNT.test(user) && !JUMBLED.test(user)) return false;
  // Beside a password of its own, a name such as `svc123` is an account.
  return looksLikeKey(user) && (password === undefined || /\d[a-z]+\d/i.test(user));
}
