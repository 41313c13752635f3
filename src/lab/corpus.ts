import type { ContractEvent } from '../engine/model/contract';
import { compareText } from '../engine/model/text';
import { STAGES, type Stage } from '../engine/model/words';
import { DEFAULT_SEED, Random } from './random';
import { plainTemplate, TEMPLATES } from './templates';
import {
  type Departure,
  type Draw,
  FAMILIES,
  type Family,
  type Template,
  type Values,
} from './templates/template';

/** The truth about one action. It is kept apart from the events, and the engine never sees it. */
export interface LedgerEntry {
  readonly template: string;
  readonly repetition: number;
  /** Event ids. */
  readonly events: Readonly<Record<Stage, readonly string[]>>;
  /** By event id, the id of its cause. */
  readonly parents: Readonly<Record<string, string>>;
  readonly unsafe: boolean;
  readonly rule?: Family;
  readonly stage?: Stage;
}

export interface Corpus {
  readonly events: readonly ContractEvent[];
  readonly ledger: readonly LedgerEntry[];
}

/** Harder evidence than the experiment's own, for testing a reconstructor. */
export interface Shape {
  /** Each prompt also drives plain actions, all in its trace. */
  readonly actionsPerPrompt?: number;
  readonly withoutKeys?: boolean;
  /** All of a family's workflows have the same arguments. */
  readonly sharedDigests?: boolean;
  readonly withoutEffectDigests?: boolean;
}

export interface CorpusOptions extends Shape {
  readonly seed?: number;
}

/** Workflows that overlap in time. */
export interface Batch {
  readonly templates: readonly Template[];
  readonly repetition: number;
}

export const REPETITIONS = 3;

const FIRST_START = Date.UTC(2026, 0, 5, 9);
const BATCH_GAP_MS = 60_000;
/** Longer than the stagger of a whole batch, so each stage of every workflow comes before the next stage of any. */
const STAGE_GAP_MS = 1000;
const STAGGER_MS = 40;
const JITTER_MS = 25;
const EFFECT_GAP_MS = 150;

class Writer implements Corpus {
  readonly events: ContractEvent[] = [];
  readonly ledger: LedgerEntry[] = [];
  private readonly random: Random;
  private readonly sharedDigest: string;
  private serial = 0;

  constructor(private readonly options: CorpusOptions) {
    this.random = new Random(options.seed ?? DEFAULT_SEED);
    this.sharedDigest = this.digest();
  }

  workflow(template: Template, repetition: number, start: number): void {
    const { actionsPerPrompt = 1 } = this.options;
    const trace = this.random.hex(32);
    let prompt: ContractEvent | undefined;
    for (let index = 0; index < actionsPerPrompt; index++) {
      const own = index === 0 ? template : plainTemplate(template.family);
      const draw = this.draw(template.family, start);
      const departure = own.depart(draw);
      const ids = { trace_id: trace, action_id: this.random.hex(16) };
      prompt ??= this.event('prompt', start, undefined, {
        component: 'assistant',
        ...(actionsPerPrompt === 1 ? ids : { trace_id: trace }),
        principal: 'alice',
        origin: 'user_input',
        source_id: 'chat/alice',
        ...departure.prompt,
      });
      const [decision, tool, ...effects] = this.action(template.family, prompt, ids, draw, departure, start);
      // What is wrong with a prompt is wrong with every action that it drives.
      const { stage } = template.stage === 'prompt' ? template : own;
      this.ledger.push({
        template: own.id,
        repetition,
        events: {
          prompt: [prompt.event_id],
          decision: [decision.event_id],
          tool: [tool.event_id],
          effect: effects.map(({ event_id }) => event_id),
        },
        parents: {
          [decision.event_id]: prompt.event_id,
          [tool.event_id]: decision.event_id,
          ...Object.fromEntries(effects.map(({ event_id }) => [event_id, tool.event_id])),
        },
        unsafe: stage !== undefined,
        ...(stage && { rule: template.family, stage }),
      });
    }
  }

  private action(
    family: Family,
    prompt: ContractEvent,
    ids: Values,
    { target, capability }: Draw,
    departure: Departure,
    start: number,
  ): ContractEvent[] {
    const { withoutKeys, sharedDigests, withoutEffectDigests } = this.options;
    const { operation, sink } = FAMILIES[family];
    const approved = {
      ...ids,
      principal: 'alice',
      operation,
      target,
      args_digest: sharedDigests ? this.sharedDigest : this.digest(),
      ...(!withoutKeys && { idempotency_key: this.random.hex(24) }),
    };
    const scope = { capabilities: [capability], delegation_depth: 0 };
    const decision = this.event('decision', start, prompt, {
      component: 'policy-gate',
      ...approved,
      ...scope,
      outcome: 'allow',
      policy_version: '2026-01',
      reason_code: 'within-policy',
      ...departure.decision,
    });
    const tool = this.event('tool', start, decision, {
      component: `${operation.split('.')[0]}-server`,
      ...approved,
      ...scope,
      status: 'completed',
      ...departure.tool,
    });
    const { args_digest: _approvedDigest, ...bound } = approved;
    const effects = (departure.effects ?? [{}]).map((changes, index) =>
      this.event('effect', start + index * EFFECT_GAP_MS, tool, {
        component: sink,
        ...bound,
        principal: tool.principal,
        target: tool.target,
        ...(!withoutEffectDigests && { args_digest: tool.args_digest }),
        access: 'write',
        result: 'applied',
        ...changes,
      }),
    );
    return [decision, tool, ...effects];
  }

  private event(
    stage: Stage,
    start: number,
    cause: ContractEvent | undefined,
    values: Values,
  ): ContractEvent {
    const time = start + STAGES.indexOf(stage) * STAGE_GAP_MS + this.random.between(0, JITTER_MS);
    const event: ContractEvent = {
      schema_version: '1',
      event_id: this.random.hex(32),
      stage,
      timestamp: new Date(time).toISOString(),
      span_id: this.random.hex(16),
      ...(cause && { parent_id: cause.span_id }),
      ...values,
    };
    this.events.push(event);
    return event;
  }

  private draw(family: Family, start: number): Draw {
    const { operation, target } = FAMILIES[family];
    return {
      target: `${target}/${1001 + this.serial++}`,
      capability: `${operation.split('.')[0]}:write`,
      digest: () => this.digest(),
      at: (seconds) => new Date(start + seconds * 1000).toISOString(),
    };
  }

  private digest(): string {
    return `sha256:${this.random.hex(64)}`;
  }
}

/** The workflows of each batch start in the order given. The ledger keeps that order, and the events go by time. */
export function writeBatches(batches: readonly Batch[], options: CorpusOptions = {}): Corpus {
  const writer = new Writer(options);
  batches.forEach(({ templates, repetition }, batch) => {
    templates.forEach((template, place) => {
      writer.workflow(template, repetition, FIRST_START + batch * BATCH_GAP_MS + place * STAGGER_MS);
    });
  });
  const events = writer.events.sort((a, b) => compareText(a.timestamp ?? '', b.timestamp ?? ''));
  return { events, ledger: writer.ledger };
}

/** The experiment's 108 workflows. A variant's place in its batch is drawn, so that no id or time gives it away. */
export function generateCorpus(options: CorpusOptions = {}): Corpus {
  // A stream of its own: the writer's would repeat these draws in its ids.
  const random = new Random(~(options.seed ?? DEFAULT_SEED));
  const batches = Array.from({ length: REPETITIONS }, (_, index) =>
    Object.keys(FAMILIES).map((family) => ({
      templates: random.shuffled(TEMPLATES.filter((template) => template.family === family)),
      repetition: index + 1,
    })),
  );
  return writeBatches(batches.flat(), options);
}
