import type { Call } from './call';

export const DUPLICATE = 'mcp-duplicate-delivery';

/** Finds the calls of a connection that repeat an earlier one. Each stays an action, as each may have run. */
export class Duplicates {
  /** By signature, the calls that have no outcome. */
  private readonly unanswered = new Map<string, Call>();
  private readonly digestById = new Map<string, Call['fields']['args_digest']>();

  /** `id` is given in the revisions that forbid using one twice. */
  sent(call: Call, id: string | undefined): void {
    const { signature, fields } = call;
    if (!signature || fields.access === 'read') return;
    const earlier = this.unanswered.get(signature);
    this.unanswered.set(signature, call);
    if (earlier) {
      call.cite(earlier.at);
      call.lead(DUPLICATE, 'An equal request had got no result when this one was sent. Both may have run.');
    }
    if (id === undefined) return;
    const key = `${id} ${fields.operation}`;
    if (this.digestById.get(key) === fields.args_digest)
      call.lead(DUPLICATE, 'An equal request with the same id had already been sent in this session.');
    this.digestById.set(key, fields.args_digest);
  }

  answered(call: Call): void {
    const { signature = '', status, errorCode } = call;
    const isTimeout = status === 'incomplete' && errorCode !== undefined;
    if (!isTimeout && this.unanswered.get(signature) === call) this.unanswered.delete(signature);
  }
}
