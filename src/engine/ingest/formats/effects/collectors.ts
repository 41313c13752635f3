const TIME = String.raw`\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-][\d:]{4,5})`;

const PREFIX = new RegExp(
  [
    // grep: the file, the number of the line, or both. An IPv6 address may begin like that number.
    String.raw`^(?:\S{0,200}[._](?:log|csv|txt)(?:[.-]\d[\d.-]{0,20})?(?:\.?gz)?:(?:\d{1,10}:(?![\da-f]{0,4}:))?`,
    String.raw`|\d{1,10}:(?=\d{4}-|\[|\d{1,3}\.|\s))?`,
    // kubectl's and Compose's name for the container.
    String.raw`(?:\[pod/\S{1,400}\] |[\w.-]{1,100} {1,60}\| )?`,
    // The header of syslog and of journalctl, or the time of `--timestamps`.
    String.raw`(?:(?:[A-Z][a-z]{2} [ \d]\d [\d:.]{8,15}|${TIME}) [\w.-]{1,255} [\w./@-]{1,100}(?:\[\d{1,10}\])?: |${TIME} )?`,
  ].join(''),
);

/** Most lines begin with a date and a space, or with an address, and so with no prefix. */
const PLAIN = /^(?:\d{4}-\d\d-\d\d \d|[\d.]{7,15} -)/;

/** How a line begins that has a time of its own, or continues one that has. */
export const DATED = /^(?:"?\d{4}-\d\d-\d\d|\s)/;

const prefixLength = (line: string): number => (PREFIX.exec(line) as RegExpExecArray)[0].length;

/**
 * A record without what grep, kubectl, Docker or the journal put before each of its lines. If the rest does not begin
 * with `ownStart`, the prefix is kept, since it may hold the record's only time or process id.
 */
export function withoutCollector(text: string, ownStart?: RegExp): string {
  if (PLAIN.test(text)) return text;
  const length = prefixLength(text);
  if (length === 0 || ownStart?.test(text.slice(length)) === false) return text;
  return text
    .split('\n')
    .map((line) => line.slice(prefixLength(line)))
    .join('\n');
}
