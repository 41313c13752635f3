/** A client ends a name with a hash if it is too long for the model, or is taken. */
const HASHED = /^(.{1,128}?)_?[\da-f]{12,40}$/;
/** Less than this of a name that was cut fits too many tools. */
const LEAST_KEPT = 8;

const folded = (name: string): string => name.replace(/[.:/ -]/g, '_');

/**
 * Whether two logs name one tool. A gateway or a client may put a prefix before the name that the server uses,
 * and may turn its separators into underscores.
 */
export function isSameTool(a: string, b: string): boolean {
  if (a === b) return true;
  const [short, long] = (a.length <= b.length ? [a, b] : [b, a]).map(folded);
  return short === long || (short !== '' && long.endsWith(`_${short}`));
}

/** Whether a name may be what a client made of a server's tool name, so that a model's API would take it. */
export function mayStandFor(given: string, own: string): boolean {
  const [name, plain] = [given.replace(/[.-]/g, '_'), own.replace(/\W/g, '_')];
  const start = HASHED.exec(name)?.[1] ?? '';
  return name === plain || start === plain || (start.length >= LEAST_KEPT && plain.startsWith(start));
}
