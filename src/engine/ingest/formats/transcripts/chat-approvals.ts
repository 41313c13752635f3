import { asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import type { Ignored } from '../../format';
import { type Call, type Decider, type Ledger, REPEATED } from './ledger';

interface Question {
  readonly call: Call;
  readonly decider: Decider;
}

/** Reads the parts in which Vercel's SDK asks for approval and is answered. */
export class ApprovalParts {
  /** By approval id, the requests that have no answer yet. */
  private readonly open = new Map<unknown, Question>();
  private readonly answered = new Set<unknown>();

  constructor(private readonly ledger: Ledger) {}

  read(at: Location, session: string | undefined, part: JsonObject): Ignored {
    const key = `${session} ${asText(part.approvalId)}`;
    if (this.answered.has(key)) return REPEATED;
    return part.type === 'tool-approval-request'
      ? this.ask(at, session, key, part)
      : this.answer(at, key, part);
  }

  private ask(at: Location, session: string | undefined, key: string, part: JsonObject): Ignored {
    if (this.open.has(key)) return REPEATED;
    const id = asText(part.toolCallId);
    const call = this.ledger.find(session, id);
    if (!call) return this.ledger.whyUnknown(session, id);
    this.open.set(key, { call, decider: part.isAutomatic === true ? 'rule' : 'not_recorded' });
    this.ledger.decide(call, at, { pending: 'ask' });
    return undefined;
  }

  private answer(at: Location, key: string, { approved, reason }: JsonObject): Ignored {
    const question = this.open.get(key);
    if (!question) return 'an answer whose request is not in the file';
    if (typeof approved !== 'boolean') return 'an answer with no decision';
    this.open.delete(key);
    this.answered.add(key);
    const { call, decider } = question;
    const outcome = approved ? 'allow' : 'deny';
    this.ledger.decide(call, at, { outcome, decided_by: decider, reason_code: asText(reason) });
    if (!approved && call.event.unanswered) this.ledger.answer(call, at, { status: 'denied' });
    return undefined;
  }
}
