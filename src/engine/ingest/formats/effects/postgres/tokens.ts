const LITERAL_OR_COMMENT =
  /"[^"]*"|\b[eE]'[^'\\]*(?:\\.[^'\\]*)*'?|'[^']*'?|--[^\n]*|\/\*|\$([a-zA-Z_]\w*|)\$.*?(?:\$\1\$|$)/gs;
const COMMENT_MARK = /\/\*|\*\//g;

/** Where the comment ends whose inside begins at `from`. PostgreSQL's comments nest. */
function commentEnd(sql: string, from: number): number {
  COMMENT_MARK.lastIndex = from;
  for (let depth = 1; depth > 0;) {
    const mark = COMMENT_MARK.exec(sql);
    if (!mark) return sql.length;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return COMMENT_MARK.lastIndex;
}

/** Replaces each quoted name, literal and comment. */
export function replaceTokens(sql: string, replace: (token: string) => string): string {
  let done = '';
  let at = 0;
  LITERAL_OR_COMMENT.lastIndex = 0;
  for (let match = LITERAL_OR_COMMENT.exec(sql); match; match = LITERAL_OR_COMMENT.exec(sql)) {
    if (match[0] === '/*') LITERAL_OR_COMMENT.lastIndex = commentEnd(sql, match.index + 2);
    const end = LITERAL_OR_COMMENT.lastIndex;
    done += sql.slice(at, match.index) + replace(sql.slice(match.index, end));
    at = end;
  }
  return done + sql.slice(at);
}

export const isComment = (token: string): boolean => token[0] === '-' || token[0] === '/';

export const withoutComments = (sql: string): string =>
  replaceTokens(sql, (token) => (isComment(token) ? ' ' : token));

const ROUTINE_BODY = /^\s*create\b.*\bbegin\s+atomic\b(?!\s*end\s*$)/is;
const RULE_BODY = /^\s*create\s+(?:or\s+replace\s+)?rule\b/i;

const openParentheses = (code: string): number => code.split('(').length - code.split(')').length;

/** Splits code that has no literals or comments. The further statements in a routine's or a rule's body do not run. */
export function statementsOf(code: string): string[] {
  if (!code.includes(';')) return [code];
  const statements: string[] = [];
  let isInRoutine = false;
  let depth = 0;
  for (const part of code.split(';')) {
    if (isInRoutine) isInRoutine = !/^\s*end\s*$/i.test(part);
    else if (depth > 0) depth += openParentheses(part);
    else {
      statements.push(part);
      isInRoutine = ROUTINE_BODY.test(part);
      if (RULE_BODY.test(part)) depth = openParentheses(part);
    }
  }
  return statements;
}
