import { differs, ensure } from '../model/arrays';
import { type Basis, VOTING_KEYS, type VotingKey } from '../model/bases';
import { NONE, WORD } from '../model/words';
import { groupAttempts } from './attempts';
import { Ballot, countVotes, type Outcome, SPECIFIC, VOTE } from './ballot';
import { crossedEffects } from './crossed';
import { followSameStage, linkByEdges, type SideEdges } from './edges';
import { type LinkJudgement, resolveJudgements } from './judgements';
import { Linking, type Links } from './links';
import { effectsOfLostCalls } from './lost-calls';
import { inferPastLostDecisions, inferPastLostPrompts } from './lost-causes';
import { doubtRevokedCalls } from './revocations';
import { type Scene, where } from './scene';
import { tieEffects } from './ties';

/** Links what the edges left unlinked: by action id under P2 and P3, by a vote of all keys under `auto`. */
class Fallback {
  private readonly keys: readonly VotingKey[];

  constructor(
    private readonly scene: Scene,
    private readonly linking: Linking,
    private readonly weighs: boolean,
  ) {
    this.keys = weighs ? VOTING_KEYS : ['action_id'];
  }

  /**
   * A lost decision must not be replaced by a neighbour's, which would accuse the call of running on the wrong
   * approval. So a trace or a digest wins only a decision that no other call has a better claim to.
   */
  toolsToDecisions(): void {
    const { table, tools, decisions } = this.scene;
    const { cause, doubts } = this.linking;
    const voters = where(tools, (row) => cause.parent[row] === NONE);
    if (voters.length === 0 || decisions.length === 0) return;
    const callId = table.column('call_id');
    const imported = table.column('source_format');
    const open = where(decisions, (row) => !imported[row] || !callId[row]);
    const ballot = new Ballot(table, this.keys, voters, open);
    const weak = new Map<number, { tool: number; votes: number }[]>();
    const undecided: number[] = [];
    for (const tool of voters) {
      const { winner, votes } = ballot.vote(tool);
      if (winner === NONE) undecided.push(tool);
      else if (votes & SPECIFIC) cause.set(tool, winner, this.basis(votes), votes);
      else if (!this.namesAnotherAction(tool, winner)) ensure(weak, winner, () => []).push({ tool, votes });
    }
    const claimed = this.claimed(tools, cause);
    for (const [decision, claims] of weak) {
      if (claimed[decision]) continue;
      const most = claims.reduce((most, { votes }) => Math.max(most, countVotes(votes)), 0);
      const best = claims.filter(({ votes }) => countVotes(votes) === most);
      for (const { tool, votes } of best) {
        // In an imported log a trace is a whole turn, with calls that may not be in the case.
        const isLikeness =
          best.length > 1 ||
          (votes === VOTE.trace_id &&
            (imported[tool] || imported[decision] || this.mayConcernAnotherCall(decision, tool)));
        cause.set(tool, decision, isLikeness ? 'likeness' : this.basis(votes), votes);
      }
    }
    if (this.weighs) inferPastLostDecisions(this.scene, cause, voters);
    this.doubtAmong(undecided, this.unclaimedDecisions(), doubts);
  }

  toPrompts(links: Links, rows: readonly number[]): void {
    const ballot = new Ballot(this.scene.table, this.keys, rows, this.scene.prompts);
    for (const row of rows) {
      const outcome = ballot.vote(row);
      if (outcome.winner !== NONE && !this.namesAnotherAction(row, outcome.winner))
        this.link(links, row, outcome);
    }
  }

  effectsToTools(side: SideEdges): void {
    const { scene, linking } = this;
    const { table, tools } = scene;
    const { cause, doubts } = linking;
    const vocabulary = table.column('vocabulary');
    const loose = where(scene.effects, (row) => cause.parent[row] === NONE && !side.sameStage.has(row));
    const isForeign = (row: number): boolean => vocabulary[row] !== 0 && vocabulary[row] !== WORD.mapped;
    const voters = loose.filter((row) => !isForeign(row));
    const ballot = new Ballot(table, this.keys, voters, tools, (row) => linking.action(row));
    const undecided: number[] = [];
    const byActionAlone: number[] = [];
    const contestable: number[] = [];
    for (const row of voters) {
      const outcome = ballot.vote(row);
      if (outcome.winner !== NONE) this.link(cause, row, outcome);
      else undecided.push(row);
      if (outcome.votes === VOTE.action_id) byActionAlone.push(row);
      if (outcome.winner !== NONE && (outcome.votes & SPECIFIC) !== SPECIFIC) contestable.push(row);
    }
    if (this.weighs) {
      // An effect that names another parent and another trace may be that of a lost call, with an exchanged id.
      const [parentId, trace] = [table.column('parent_id'), table.column('trace_id')];
      const isStranger = (row: number): boolean =>
        parentId[row] !== 0 && trace[row] !== 0 && ![0, trace[row]].includes(trace[cause.parent[row]]);
      for (const row of new Set([
        ...crossedEffects(scene, linking, byActionAlone),
        ...byActionAlone.filter(isStranger),
        ...(contestable.length > 0
          ? effectsOfLostCalls(scene, linking, side, contestable, this.rivalDecisions())
          : []),
      ])) {
        cause.clear(row);
        undecided.push(row);
      }
      const imported = loose.filter((row) => vocabulary[row] !== 0 && cause.parent[row] === NONE);
      if (imported.length > 0) tieEffects(scene, linking, imported);
    }
    const unattributed = undecided.filter((row) => cause.parent[row] === NONE);
    if (unattributed.length === 0) return;
    for (const row of unattributed) ballot.doubt(row, doubts);
    ballot.settle(doubts);
    // A denial whose tool event is lost must not pass as blocked while an effect may be its own.
    this.doubtAmong(unattributed, this.rivalDecisions(), doubts);
    for (const [effect, decision] of side.effectToDecision) {
      if (cause.parent[effect] === NONE) doubts.add(effect, decision);
    }
  }

  private doubtAmong(
    rows: readonly number[],
    candidates: readonly number[],
    doubts: Linking['doubts'],
  ): void {
    const ballot = new Ballot(this.scene.table, this.keys, rows, candidates);
    for (const row of rows) ballot.doubt(row, doubts);
    ballot.settle(doubts);
  }

  private claimed(rows: Int32Array, links: Links): Uint8Array {
    const claimed = new Uint8Array(this.scene.table.size);
    for (const row of rows) if (links.parent[row] !== NONE) claimed[links.parent[row]] = 1;
    return claimed;
  }

  private unclaimedDecisions(): number[] {
    const claimed = this.claimed(this.scene.tools, this.linking.cause);
    return where(this.scene.decisions, (row) => !claimed[row]);
  }

  /** The decisions whose call an effect's keys cannot find: it is lost, only inferred, or without the trace id. */
  private rivalDecisions(): number[] {
    const { table, tools, decisions } = this.scene;
    const { cause } = this.linking;
    const [trace, format] = [table.column('trace_id'), table.column('source_format')];
    const isFound = new Uint8Array(table.size);
    for (const tool of tools) {
      const decision = cause.parent[tool];
      if (decision !== NONE && (format[tool] || (cause.isFirm(tool) && (trace[tool] || !trace[decision]))))
        isFound[decision] = 1;
    }
    return where(decisions, (row) => !isFound[row]);
  }

  /**
   * For a decision that has only its trace in common with a call. A denial needs no tool event, so one of other
   * arguments is whole as it is. An approval of other arguments may be the substitution, unless the ids differ too.
   */
  private mayConcernAnotherCall(decision: number, tool: number): boolean {
    const { table } = this.scene;
    const hasOtherKey = differs(table.column('idempotency_key'), decision, tool);
    return table.column('outcome')[decision] === WORD.deny
      ? hasOtherKey || differs(table.column('args_digest'), decision, tool)
      : hasOtherKey && table.column('parent_id')[tool] !== 0;
  }

  private namesAnotherAction(a: number, b: number): boolean {
    return differs(this.scene.table.column('action_id'), a, b);
  }

  private link(links: Links, row: number, { winner, votes }: Outcome): void {
    links.set(row, winner, this.basis(votes), votes);
  }

  private basis(votes: number): Basis {
    if (!this.weighs) return 'action';
    return votes === VOTE.args_digest ? 'likeness' : 'vote';
  }
}

/**
 * A span or a transcript calls every instruction the user's, where the host's receipt says where it came from. So
 * while `link` looks for prompts, a call with receipts is without the prompt that a witness gave it, and it gets
 * that back only if no receipt is found.
 */
function preferringReceipts({ table, tools }: Scene, { cause, prompt }: Linking, link: () => void): void {
  const format = table.column('source_format');
  const hasReceipt = (links: Links, row: number): boolean => links.isFirm(row) && !format[links.parent[row]];
  const aside = where(
    table.has('source_format') ? tools : new Int32Array(),
    (tool) =>
      prompt.parent[tool] !== NONE &&
      !hasReceipt(prompt, tool) &&
      prompt.basis(tool) !== 'analyst' &&
      (!format[tool] || hasReceipt(cause, tool)),
  ).map((tool) => ({ tool, parent: prompt.parent[tool], basis: prompt.basis(tool) as Basis }));
  for (const { tool } of aside) prompt.clear(tool);
  link();
  for (const { tool, parent, basis } of aside) {
    const isFound = hasReceipt(prompt, tool) || (cause.isFirm(tool) && hasReceipt(cause, cause.parent[tool]));
    if (!isFound) prompt.set(tool, parent, basis);
  }
}

/** P2, P3 and `auto`: parent edges first, then keys. */
export function linkByCause(scene: Scene, weighs: boolean, judgements: readonly LinkJudgement[]): Linking {
  const linking = new Linking(scene.table.size);
  const { cause, prompt } = linking;
  const side = linkByEdges(scene, linking);
  const judged = resolveJudgements(scene, linking, judgements);
  const applyRejections = (): void => {
    for (const { links, child, parent, action } of judged) {
      if (action === 'reject' && links.parent[child] === parent) links.clear(child);
    }
  };
  for (const { links, child, parent, action } of judged) {
    if (action === 'confirm') links.set(child, parent, 'analyst');
    linking.judged.add(child).add(parent);
  }

  const fallback = new Fallback(scene, linking, weighs);
  fallback.toolsToDecisions();
  const unprompted = where(scene.decisions, (row) => cause.parent[row] === NONE && !side.sameStage.has(row));
  fallback.toPrompts(cause, unprompted);
  if (weighs) inferPastLostPrompts(scene, cause, unprompted);
  applyRejections();
  groupAttempts(scene, linking);
  fallback.effectsToTools(side);
  followSameStage(side.sameStage, cause);
  if (weighs) doubtRevokedCalls(scene, linking, side);
  const lacksPrompt = (tool: number): boolean =>
    prompt.parent[tool] === NONE && !(cause.isFirm(tool) && cause.parent[cause.parent[tool]] !== NONE);
  preferringReceipts(scene, linking, () => fallback.toPrompts(prompt, where(scene.tools, lacksPrompt)));
  applyRejections();
  return linking;
}
