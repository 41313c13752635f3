const ABSOLUTE = /^(?:[\\/]|[a-z]:[\\/])/i;

function segments(path: string): string[] {
  const kept: string[] = [];
  for (const segment of path.replace(/^~(?=[\\/]|$)/, '').split(/[\\/]/)) {
    if (segment === '..') kept.pop();
    else if (segment !== '' && segment !== '.') kept.push(segment);
  }
  return kept;
}

/** Whether one path may be the other made absolute and tidied, which a client does before its hooks see a call. */
export function mayBeSameFile(a: string, b: string): boolean {
  const resolvesTo = (path: string, full: string): boolean => {
    if (!ABSOLUTE.test(full)) return false;
    const [own, whole] = [segments(path), segments(full)];
    const skipped = ABSOLUTE.test(path) ? 0 : whole.length - own.length;
    return whole.length === skipped + own.length && own.every((name, at) => name === whole[skipped + at]);
  };
  return resolvesTo(a, b) || resolvesTo(b, a);
}
