import { asObject, asText, type JsonObject } from '../../../model/json';
import { compareText } from '../../../model/text';
import { parseTime } from '../../../model/time';
import type { Output } from '../../format';
import { chainCheck } from './chain';
import { emitSessions } from './emit';
import { Sessions, type Step } from './step';

const NOT_RECOMPUTABLE = chainCheck(
  'unchecked',
  'A chain head is present but not checked: this export lacks the requests that were hashed.',
);

/** Collects the steps of a telemetry export, where one step may have several records, in any order. */
export class ExportedSteps {
  private readonly sessions = new Sessions();
  private readonly byRequest = new Map<string, Step>();

  add(sessionId: string | undefined, agent: string | undefined, step: Step): void {
    const session = this.sessions.get(sessionId);
    session.agent ??= agent;
    if (step.answer?.result?.chain_hash) step.answer.checks.push(NOT_RECOMPUTABLE);
    const key = `${sessionId} ${step.id}`;
    const known = step.id === undefined ? undefined : this.byRequest.get(key);
    if (!known) {
      this.byRequest.set(key, step);
      session.steps.push(step);
      return;
    }
    const [main, other] =
      known.isOrphan || (!toolName(known.payload) && toolName(step.payload) && !step.isOrphan)
        ? [step, known]
        : [known, step];
    const merged = { ...main, answer: main.answer ?? other.answer, failure: main.failure ?? other.failure };
    Object.assign(known, { isOrphan: undefined }, merged);
  }

  finish(writer: string, out: Output): void {
    for (const { steps } of this.sessions.byId.values()) {
      const times = new Map(steps.map((step) => [step, parseTime(step.timestamp ?? '')?.ms ?? 0]));
      steps.sort(
        (a, b) =>
          (times.get(a) ?? 0) - (times.get(b) ?? 0) ||
          compareText(a.timestamp ?? '', b.timestamp ?? '') ||
          a.at.offset - b.at.offset,
      );
    }
    emitSessions(this.sessions, writer, out);
  }
}

const toolName = (payload: JsonObject): string | undefined => asText(asObject(payload.tool).name);
