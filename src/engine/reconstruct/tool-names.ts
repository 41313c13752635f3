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
