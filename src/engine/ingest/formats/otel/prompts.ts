import { bisect, ensure } from '../../../model/arrays';
import type { Instant } from '../../../model/time';
import type { ImportedEvent } from '../../format';
import type { Call } from './calls';
import { byStart, byTime } from './span';
import { inTimeOrder, type Step } from './tree';

type Basis = ImportedEvent['link_basis'];

export interface Prompt {
  readonly step: Step;
  readonly key: string;
  time?: Instant;
  origin?: ImportedEvent['origin'];
  /** The call that started the sub-agent which was given this prompt. */
  cause?: Call;
  basis?: Basis;
}

/** How many of the calls that began last are asked whether they started a sub-agent. */
const WINDOW = 16;

/** The instructions of one trace. Every model span repeats its instruction, and it is still one prompt. */
export class Prompts {
  readonly all: Prompt[] = [];
  private readonly ofStep = new Map<Step, Prompt>();
  /** In each scope, the spans at which the instruction changes. */
  private readonly inScope = new Map<Step | undefined, Step[]>();

  /** `calls` have a span, and are in the order of their start. `every` has the others too. */
  constructor(
    steps: readonly Step[],
    private readonly callOf: ReadonlyMap<Step, Call>,
    private readonly calls: readonly Call[],
    every: readonly Call[],
  ) {
    const byOwner = new Map<Step | undefined, Map<string, Prompt>>();
    for (const step of inTimeOrder(steps.filter(({ facts }) => facts.asked !== undefined))) {
      const text = step.facts.asked as string;
      const known = ensure(byOwner, step.tool ?? step.turn, () => new Map<string, Prompt>());
      const outer = step.tool ? undefined : byOwner.get(undefined)?.get(text);
      const prompt = ensure(known, text, () => outer ?? this.add(step));
      this.ofStep.set(step, prompt);
      const changes = ensure(this.inScope, step.scope, () => []);
      if (this.ofStep.get(changes[changes.length - 1]) !== prompt) changes.push(step);
    }
    for (const { echo, fields } of every) {
      // Such a call stands for its proposal too, which came before the prompt was repeated.
      const prompt = echo && fields.args_digest && this.ofStep.get(echo);
      if (prompt) prompt.time = undefined;
    }
  }

  /** The prompt that a call answers, and what that rests on. */
  behind(call: Call): { prompt?: Prompt; basis?: Basis } {
    const { proposed, step, echo } = call;
    const repeated = echo && this.ofStep.get(echo);
    if (repeated) return { prompt: repeated };
    const stated = proposed && this.ofStep.get(proposed.step);
    if (stated && (proposed.step === step || (call.callId && proposed.callId))) return { prompt: stated };
    for (let up = step.above, hops = 0; hops < WINDOW; up = up.above, hops++) {
      up = up?.scope;
      const changes = this.inScope.get(up) ?? [];
      const latest = bisect(changes.length, (index) => byStart(changes[index].facts, step.facts) > 0) - 1;
      const found = changes[latest] ?? (changes[0] === up ? up : undefined);
      if (found) {
        const prompt = this.ofStep.get(found);
        if (found === up && changes.length === 1) return { prompt };
        return { prompt, basis: changes.length === 1 || prompt === stated ? 'order' : 'time' };
      }
      if (!up) break;
    }
    return stated ? { prompt: stated, basis: 'likeness' } : {};
  }

  private add(step: Step): Prompt {
    const { facts } = step;
    // A run that resumes after an approval makes its call first. The span after it repeats a prompt of unknown time.
    const isResumed =
      facts.isEcho && !step.tool && this.calls.length > 0 && byStart(this.calls[0].step.facts, facts) < 0;
    const key = `${step.node.id}-prompt-${this.all.length}`;
    const prompt: Prompt = { step, key, time: isResumed ? undefined : facts.start, ...this.source(step) };
    this.all.push(prompt);
    return prompt;
  }

  /** A model is told "user" whoever wrote the text, so the origin comes from where the span stands. */
  private source(step: Step): Pick<Prompt, 'origin' | 'cause' | 'basis'> {
    if (step.tool) return { origin: 'agent_generated', cause: this.callOf.get(step.tool) };
    const { calls } = this;
    const { asked, start } = step.facts;
    const begun = bisect(calls.length, (index) => byStart(calls[index].step.facts, step.facts) > 0);
    // Some frameworks put a sub-agent beside the tool that runs it.
    const quoted = JSON.stringify(asked);
    const cause = calls
      .slice(Math.max(0, begun - WINDOW), begun)
      .findLast((call) => byTime(start, call.step.facts.end) <= 0 && call.fields.arguments?.includes(quoted));
    if (cause) return { origin: 'agent_generated', cause, basis: 'likeness' };
    const [first] = this.all;
    const isNewTurn = step.turn !== undefined && step.turn !== first?.step.turn && !step.turn.node.parentId;
    return !first || isNewTurn || first.step.facts.asked === asked ? { origin: 'user_input' } : {};
  }
}
