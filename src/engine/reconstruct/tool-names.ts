const SEPARATOR = /[_.:/-]$/;

/** Whether two logs name one tool. A gateway or a client may put a prefix before the name that the server uses. */
export function isSameTool(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  return a === b || (long.endsWith(short) && SEPARATOR.test(long.slice(0, -short.length)));
}
