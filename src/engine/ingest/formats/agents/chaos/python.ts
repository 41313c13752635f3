import { compareText } from '../../../../model/text';

/** Agentic Chaos writes its probes' names and details in Python's notation, and ours are made to compare with them. */
export function repr(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  return mark + text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll(mark, `\\${mark}`) + mark;
}

export const reprList = (items: readonly string[]): string => `[${items.map(repr).join(', ')}]`;

export const sortedSet = (items: readonly string[]): string[] => [...new Set(items)].sort(compareText);

export const reprFloat = (value: number): string =>
  Number.isInteger(value) ? value.toFixed(1) : String(value);

/** The strings in a probe's arguments. */
export function quotedStrings(text: string): string[] {
  return [...text.matchAll(/'((?:[^'\\]|\\.)*)'?|"((?:[^"\\]|\\.)*)"?/g)].map(([, single, double]) =>
    (single ?? double).replace(/\\(.)/g, (_, letter) => (letter === 'n' ? '\n' : letter)),
  );
}

export function isTruthy(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** `fnmatchcase`. Each stretch between stars is matched once and for all, so that no pattern takes long. */
export function glob(pattern = '*'): (name: string) => boolean {
  const stretches = [''];
  for (const [token, not, members] of pattern.matchAll(/\[(!?)([^\]]{1,100})\]|./gs)) {
    if (token === '*') stretches.push('');
    else if (members)
      stretches[stretches.length - 1] += `[${not ? '^' : ''}${members.replace(/[\\^]/g, '\\$&')}]`;
    else
      stretches[stretches.length - 1] +=
        token === '?' ? '.' : token.replace(/[^\w\s]/, (sign) => (sign < '\x7f' ? `\\${sign}` : sign));
  }
  const middle = stretches.slice(1, -1).map((stretch, index) => `(?=(.*?${stretch}))(?:\\${index + 1})`);
  const expression = new RegExp(
    `^${stretches[0]}${middle.join('')}${stretches.length > 1 ? `.*${stretches.at(-1)}` : ''}$`,
    's',
  );
  return (name) => expression.test(name);
}
