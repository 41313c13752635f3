import { collect, NAME, QUOTED, type Span, shape } from './syntax';

const STRING = String.raw`(?:[EN]?'((?:[^'\n]|''){1,400})|\$\$([^$\n]{1,400}))`;

const CLAUSES: readonly RegExp[] = [
  shape(String.raw`\b(?:password|secret)\s{1,8}${STRING}`),
  shape(String.raw`password(?: for \S{1,200})? ?= ?(?:(?:crypt|password|md5|sha\d?)\()?${STRING}`),
  shape(String.raw`\bidentified (?:with \w{1,40} )?by\s{1,8}(?:${STRING}|${QUOTED})`),
  shape(String.raw`\buser \S{1,200} identified by (?!password |random )([\w#$]+)`),
];

const INSERT = /\(([\w\s,"`[\]\\]{1,2000})\)\s{0,40}values\s{0,40}(?=\()/gi;
const SECRET_COLUMN = new RegExp(String.raw`${NAME}\W{0,40}$`, 'i');

/** Adds the strings that stand in these columns of the rows at `start`. Returns where the rows end. */
function collectFromRows(text: string, start: number, isSecret: readonly boolean[], spans: Span[]): number {
  let [depth, column] = [0, 0];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '(') column = depth++ === 0 ? 0 : column;
    else if (depth === 0 && !/[\s,]/.test(character)) return at;
    else if (character === ')') depth--;
    else if (character === ',' && depth === 1) column++;
    else if (character === "'") {
      let end = text.indexOf("'", at + 1);
      while (end >= 0 && text[end + 1] === "'") end = text.indexOf("'", end + 2);
      if (end < 0) end = text.length;
      if (isSecret[column] && depth <= 2 && end > at + 1) spans.push({ start: at + 1, end });
      at = end;
    }
  }
  return text.length;
}

/** Adds the secrets of SQL statements: after a keyword, or inserted into a column with a telling name. */
export function collectFromSql(text: string, spans: Span[]): void {
  for (const clause of CLAUSES) collect(clause, text, spans);
  for (let match = INSERT.exec(text); match; match = INSERT.exec(text)) {
    const isSecret = match[1].split(',').map((column) => SECRET_COLUMN.test(column));
    if (isSecret.includes(true)) INSERT.lastIndex = collectFromRows(text, INSERT.lastIndex, isSecret, spans);
  }
}
