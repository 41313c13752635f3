const COMMENTS = String.raw`\s*(?:/\*[^*]*\*/\s*){0,4}`;
const RUN = '(?:statement|execute [^:]{0,200}): ';

/** Messages that only a server which also logs `COMMIT` and `ROLLBACK` writes. */
const LOGS_EVERYTHING = new RegExp(
  `^(?:${[
    // `log_statement = mod` logs these too if a write stands in the same string.
    String.raw`${RUN}${COMMENTS}(?:begin|start|commit|end|rollback|abort|select|show|set)\b(?![^;]*\binto\b)[^;]*(?:;${COMMENTS})?$`,
    // No threshold but zero lets so short a statement through.
    String.raw`duration: 0\.\d+ ms +${RUN}`,
    String.raw`AUDIT: SESSION,\d+,\d+,MISC,(?!SET,|RESET,)`,
  ].join('|')})`,
  'i',
);

/**
 * Whether a rollback would be in the log, as far as it has been read. `log_statement = mod` and pgaudit without the
 * class `misc` leave it out, and each role may have its own setting.
 */
export class Commits {
  private readonly logged = new Set<string | undefined>();

  /** Every reader must see every message, so that the answer does not depend on how sessions are shared out. */
  note(user: string | undefined, text: string): void {
    if (!this.logged.has(user) && LOGS_EVERYTHING.test(text)) this.logged.add(user);
  }

  areLoggedFor(user: string | undefined): boolean {
    return this.logged.has(user);
  }
}
