import { ANSWERS, NONE, STAGES, type Stage, VERDICTS } from '../model/words';
import { ChainViewer, recordsOf } from './chain-view';
import { FAULT_BIT, type FaultSink, faultFinder } from './faults';
import {
  type ChainView,
  type Check,
  type Explain,
  type Rule,
  type RuleContext,
  type Run,
  type Say,
  SILENT,
} from './rule';

const HOLDS = ANSWERS.indexOf('holds');
export const CANNOT_TELL = ANSWERS.indexOf('cannot_tell');
export const VIOLATED = ANSWERS.indexOf('violated');
/** An entry of `answers` is an index into `ANSWERS`, plus `LEAD` if the rule raised one. */
export const ANSWER_BITS = 3;
export const LEAD = 4;

const VERDICT = Object.fromEntries(VERDICTS.map((verdict, index) => [verdict, index]));

export const STAGE_BIT = Object.fromEntries(STAGES.map((stage, index) => [stage, 1 << index])) as Record<
  Stage,
  number
>;

export function stagesIn(bits: number): Stage[] {
  return STAGES.filter((stage) => bits & STAGE_BIT[stage]);
}

/** The bits of `flags`. */
export const COMPLETE = 1;
export const BLOCKED = 2;
export const HAS_LEAD = 4;
export const HAS_INFERRED_LINK = 8;
export const IN_DOUBT = 16;
export const RESTS_ON_ANALYST = 32;

/** Hears what the rules say of one chain. */
export type Listener = (
  rule: Rule,
  kind: 'finding' | 'unsure' | 'lead',
  explain: Explain,
  stage?: Stage,
) => void;

class Voice implements Say {
  answer = 0;
  stages = 0;
  /** While set, the chain includes inferred links, and a violation is only a lead. */
  tentative = false;
  rule!: Rule;
  listener: Listener | undefined;

  holds(): void {
    if ((this.answer & ANSWER_BITS) === 0 && !this.tentative) this.answer |= HOLDS;
  }

  unsure(explain: Explain): void {
    if (this.tentative) return;
    if ((this.answer & ANSWER_BITS) < CANNOT_TELL) this.answer = (this.answer & LEAD) | CANNOT_TELL;
    this.listener?.(this.rule, 'unsure', explain);
  }

  violated(stage: Stage, explain: Explain): void {
    if (this.tentative) {
      this.qualifiedLead(explain, 'This rests on an inferred link.');
      return;
    }
    this.answer |= VIOLATED;
    this.stages |= STAGE_BIT[stage];
    this.listener?.(this.rule, 'finding', explain, stage);
  }

  lead(explain: Explain): void {
    this.answer |= LEAD;
    this.listener?.(this.rule, 'lead', explain);
  }

  breach(run: Run, stage: Stage, explain: Explain): void {
    if (run === 'ran') this.violated(stage, explain);
    else if (run === 'blocked') this.qualifiedLead(explain, 'The call did not run.');
    else {
      this.unsure(() => ({ sentence: 'It is not recorded whether the call ran.', rows: explain().rows }));
      this.qualifiedLead(explain, 'It is not recorded whether the call ran.');
    }
  }

  private qualifiedLead(explain: Explain, caveat: string): void {
    this.lead(() => {
      const claim = explain();
      return { ...claim, sentence: `${claim.sentence} ${caveat}` };
    });
  }
}

/** The answers for every chain, as compact arrays by chain. The sentences are worked out when one is shown. */
export class Judgement {
  /** An index into `VERDICTS`. */
  readonly verdicts: Uint8Array;
  /** By rule id, for the rules that this evidence has something for. */
  readonly answers = new Map<string, Uint8Array>();
  /** `STAGE_BIT`s of the stages with a violation, and of the missing receipts. */
  readonly violatedAt: Uint8Array;
  readonly missing: Uint8Array;
  /** `FAULT_BIT`s. */
  readonly faults: Uint8Array;
  readonly flags: Uint8Array;
  readonly viewer: ChainViewer;
  readonly findFaults: (chain: ChainView, found: FaultSink) => void;
  private readonly checks: { rule: Rule; check: Check; answers: Uint8Array }[] = [];
  private readonly voice = new Voice();

  constructor(
    private readonly context: RuleContext,
    /** The rules that the profile runs. */
    readonly rules: readonly Rule[],
  ) {
    const { table, linking, chains } = context;
    [this.verdicts, this.violatedAt, this.missing, this.faults, this.flags] = Array.from(
      { length: 5 },
      () => new Uint8Array(chains.count),
    );
    this.viewer = new ChainViewer(table, linking, chains);
    this.findFaults = faultFinder(context);
    for (const rule of rules) {
      const check = rule.prepare(context);
      if (!check) continue;
      const answers = new Uint8Array(chains.count);
      if (check !== SILENT) this.checks.push({ rule, check, answers });
      this.answers.set(rule.id, answers);
    }
    let faults = 0;
    const noteFault: FaultSink = (fault) => {
      faults |= FAULT_BIT[fault];
    };
    for (let index = 0; index < chains.count; index++) {
      faults = 0;
      this.findFaults(this.judge(index), noteFault);
      this.faults[index] = faults;
    }
  }

  isUnsure(index: number): boolean {
    return (
      this.verdicts[index] !== 0 &&
      this.checks.some(({ answers }) => (answers[index] & ANSWER_BITS) === CANNOT_TELL)
    );
  }

  /** The ids of the rules that cannot tell. */
  unsureRules(index: number): string[] {
    if (!this.isUnsure(index)) return [];
    return this.checks
      .filter(({ answers }) => (answers[index] & ANSWER_BITS) === CANNOT_TELL)
      .map(({ rule }) => rule.id);
  }

  /** Judges one chain again, aloud. */
  explain(index: number, listener: Listener): void {
    this.voice.listener = listener;
    try {
      this.judge(index);
    } finally {
      this.voice.listener = undefined;
    }
  }

  private judge(index: number): ChainView {
    const { voice, viewer } = this;
    const whole = viewer.whole(index);
    const firm = this.context.profile === 'auto' ? viewer.firm(whole) : whole;
    let all = 0;
    let isUnsure = false;
    voice.stages = 0;
    for (const { rule, check, answers } of this.checks) {
      voice.rule = rule;
      voice.answer = 0;
      if (rule.kind === 'lead') check(whole, voice);
      else {
        check(firm, voice);
        if (firm !== whole && (voice.answer & ANSWER_BITS) !== VIOLATED) {
          voice.tentative = true;
          check(whole, voice);
          voice.tentative = false;
        }
      }
      answers[index] = voice.answer;
      all |= voice.answer;
      isUnsure ||= (voice.answer & ANSWER_BITS) === CANNOT_TELL;
    }

    const missing = missingReceipts(whole);
    const flags =
      this.linkFlags(whole, missing) | (all & LEAD ? HAS_LEAD : 0) | (firm === whole ? 0 : HAS_INFERRED_LINK);
    const isOpen = isUnsure || missing !== 0 || (flags & (HAS_INFERRED_LINK | IN_DOUBT)) !== 0;
    this.verdicts[index] = voice.stages ? VERDICT.violated : isOpen ? VERDICT.unverifiable : VERDICT.verified;
    this.violatedAt[index] = voice.stages;
    this.missing[index] = missing;
    this.flags[index] = flags;
    return whole;
  }

  private linkFlags(chain: ChainView, missing: number): number {
    const { linking, folding } = this.context;
    const { cause, doubts, judged } = linking;
    const { decision, tools, effects } = chain;
    let hasEdges =
      missing === 0 && (cause.isEdge(decision) || (tools.length > 0 && linking.prompt.isEdge(tools[0])));
    for (const tool of tools) hasEdges &&= cause.isEdge(tool);
    for (const effect of effects) hasEdges &&= cause.isEdge(effect);
    const { raisedBy } = doubts;
    const isInDoubt =
      raisedBy.size > 0 && (raisedBy.has(decision) || tools.some((tool) => raisedBy.has(tool)));
    // With no tool event to say so, a denial is not known to have held while a stray event may be its own.
    const isBlocked =
      chain.run === 'blocked' && chain.writes.length === 0 && !(isInDoubt && tools.length === 0);
    let flags = (hasEdges ? COMPLETE : 0) | (isBlocked ? BLOCKED : 0) | (isInDoubt ? IN_DOUBT : 0);
    if (folding.conflicts.size > 0 || judged.size > 0) {
      for (const row of recordsOf(chain, folding)) {
        if (folding.conflicts.has(row)) flags |= IN_DOUBT;
        if (judged.has(row) && row !== chain.prompt) flags |= RESTS_ON_ANALYST;
      }
    }
    return flags;
  }
}

/** A call that did not run needs no effect, and a denial needs no tool event. */
function missingReceipts({ prompt, decision, tools, effects, run }: ChainView): number {
  return (
    (prompt === NONE ? STAGE_BIT.prompt : 0) |
    (decision === NONE ? STAGE_BIT.decision : 0) |
    (tools.length === 0 && run !== 'blocked' ? STAGE_BIT.tool : 0) |
    (tools.length > 0 && effects.length === 0 && run !== 'blocked' ? STAGE_BIT.effect : 0)
  );
}
