import { type Run, relate, undo } from './run';

const nameOf = ({ sql }: Run): string | undefined =>
  /\b(?:transaction|prepared)\s+e?'([^']*)'/i.exec(sql)?.[1];

/** The transactions that a session has prepared for a two-phase commit. Any session may end them, at any time. */
export class PreparedTransactions {
  private readonly waiting = new Map<string | undefined, Run[]>();

  constructor(private readonly emit: (run: Run) => void) {}

  /** Takes the runs of a transaction that `last` has prepared. */
  add(last: Run, runs: Run[]): void {
    const name = nameOf(last);
    this.giveUp(name);
    this.waiting.set(name, runs);
  }

  /** Follows a `COMMIT PREPARED` or a `ROLLBACK PREPARED` that succeeded. */
  end(ending: Run): void {
    const name = nameOf(ending);
    const runs = this.waiting.get(name) ?? [];
    this.waiting.delete(name);
    if (ending.statement.control === 'rollback prepared') {
      undo(runs, 'refused', 'rolled back');
      for (const run of runs) if (run.event.access === 'write') relate(run, ending);
    }
    for (const run of runs) this.emit(run);
  }

  close(): void {
    for (const name of this.waiting.keys()) this.giveUp(name);
  }

  private giveUp(name: string | undefined): void {
    const runs = this.waiting.get(name) ?? [];
    this.waiting.delete(name);
    undo(runs, 'unknown', 'no commit recorded');
    for (const run of runs) this.emit(run);
  }
}
