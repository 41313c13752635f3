import { digest, type Run } from './run';

const SETTING =
  /\bset\s+(?:session\s+|(local)\s+)?(?:search_path\s*(?:=|to\b)|schema\b)([^;/]{1,200})|\bset_config\s*\(\s*'search_path'\s*,\s*'([^']{0,200})'\s*,\s*(true)?|\b(?:reset\s+(?:search_path|all)|discard\s+all)\b/gi;
const AS_USUAL = /^(?:default|(?:\$user,)?public)$/;
const isSetter = (word: string): boolean => word === 'SET' || word === 'RESET' || word === 'DISCARD';

/** One spelling for each list of schemas, and the empty text for the server's default. */
function spelled(list: string): string {
  const path = list
    .replace(/"[^"]*"|'[^']*'|[A-Z]+/g, (part) => (/^["']/.test(part) ? part : part.toLowerCase()))
    .replace(/["'\s]/g, '');
  return AS_USUAL.test(path) ? '' : path;
}

/** It names the schema of its one table, and reads no other. */
function namesItsSchema({ sql, statement: { target, words, verb } }: Run): boolean {
  const readsMore = verb === 'DELETE' ? /\b(?:select|using)\b/i : /\b(?:select|using|from)\b/i;
  return words.length === 1 && !!target?.includes('.') && !readsMore.test(sql);
}

/** The schemas that a session has chosen for names without one. */
export class SearchPath {
  private ofSession = '';
  private ofTransaction: string | undefined;

  endTransaction(): void {
    this.ofTransaction = undefined;
  }

  /** Takes a statement that sets the path, and marks a write that depends on it. */
  follow(run: Run): void {
    const { event, sql, statement } = run;
    if (statement.words.some(isSetter) || sql.includes('set_config')) this.set(sql);
    const path = this.ofTransaction ?? this.ofSession;
    if (!path || !statement.writes || !event.details || namesItsSchema(run)) return;
    event.details.search_path = path;
    digest(run);
  }

  private set(sql: string): void {
    for (const [, local, listed, configured, isLocal] of sql.matchAll(SETTING)) {
      const path = spelled(listed ?? configured ?? '');
      if (local || isLocal) this.ofTransaction = path;
      else [this.ofSession, this.ofTransaction] = [path, undefined];
    }
  }
}
