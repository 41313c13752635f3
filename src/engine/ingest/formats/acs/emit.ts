import { acsCallId } from '../../../model/acs-ids';
import { asObject, asText } from '../../../model/json';
import { quote } from '../../../model/text';
import { textDigest } from '../../calls/describe';
import type { Output } from '../../format';
import { emitCall, nonEmpty, type Setting, verdictFields } from './call-events';
import { type Call, callsOf, serverHello } from './calls';
import { isBroken, observationsOf, reportCounts } from './integrity';
import { Lineage } from './lineage';
import { outcomeIn, requestIn } from './payload';
import { type Instruction, instructionIn, intentIn } from './prompts';
import { handshakeLeads, Remarks, remarkOnEnd } from './remarks';
import { HELLO, PING, SESSION_START, type Session, type Sessions, SPAWN, type Step, verdictOf } from './step';

/** The step that started a sub-agent's session. */
interface Spawn {
  readonly step: Step;
  readonly parent: Session;
}

interface File {
  readonly sessions: Sessions;
  readonly spawns: ReadonlyMap<string, Spawn>;
  readonly depths: ReadonlyMap<string, number>;
  /** Who wrote the file, so that two files about one session do not share span ids. */
  readonly writer: string;
  readonly remarks: Remarks;
  readonly out: Output;
}

/** How many sub-agent starts lie above each session. A cycle ends the count. */
function depthsOf(spawns: ReadonlyMap<string, Spawn>): Map<string, number> {
  const depths = new Map<string, number>();
  for (const start of spawns.keys()) {
    const path: string[] = [];
    let id = start;
    for (let spawn = spawns.get(id); spawn && !depths.has(id); spawn = spawns.get(id)) {
      depths.set(id, 0);
      path.push(id);
      id = spawn.parent.id;
    }
    const base = depths.get(id) ?? 0;
    for (const [index, child] of path.entries()) depths.set(child, base + path.length - index);
  }
  return depths;
}

class SessionEmitter {
  private readonly calls: Map<Step, Call>;
  private readonly lineage: Lineage;
  private readonly spawn: Spawn | undefined;
  private readonly agent: string;
  private readonly prefix: string;
  private readonly usedIds = new Set<string>();
  private readonly promptOfTurn = new Map<string | undefined, string>();
  private latestPrompt: string | undefined;
  /** What stands for the prompt if a call comes before any message. */
  private standIn: { step: Step; instruction: Instruction } | undefined;
  private principal: string | undefined;
  private leads: Setting['leads'];

  constructor(
    private readonly session: Session,
    private readonly file: File,
  ) {
    const [first] = session.steps;
    this.calls = callsOf(session);
    this.lineage = new Lineage(session.steps);
    this.spawn = file.spawns.get(session.id);
    this.agent = session.agent ?? 'ACS agent';
    const name = session.id || textDigest(`${first.requestHash} ${first.id} ${first.timestamp}`).slice(0, 16);
    this.prefix = `acs-${file.writer}:${name}`;
    if (this.spawn) {
      const text = asText(asObject(this.spawn.step.payload.subagent_intent).raw);
      this.standIn = { step: this.spawn.step, instruction: { origin: 'agent_generated', text } };
    }
  }

  run(): void {
    for (const [index, step] of this.session.steps.entries()) {
      const call = this.calls.get(step);
      if (call && call.step !== step) continue;
      if (call && !this.isIdleSpawn(call)) this.call(call, index);
      else if (!step.repeats || isBroken(step) || (step.answer && isBroken(step.answer)))
        this.hook(step, index);
    }
    remarkOnEnd(this.session, this.file.remarks);
  }

  /** Starting a sub-agent is an action if anything may have come of it. */
  private isIdleSpawn({ step, result, failure, childSession, others }: Call): boolean {
    if (step.method !== SPAWN || result || failure || others.length > 0 || verdictOf(step) !== 'allow')
      return false;
    const child = this.file.sessions.byId.get(childSession ?? '');
    return child?.steps.every((other) => !requestIn(other) && !outcomeIn(other)) ?? false;
  }

  private call(call: Call, index: number): void {
    const { session, file } = this;
    const { step } = call;
    if (!this.latestPrompt && this.standIn)
      this.prompt(this.standIn.step, this.standIn.instruction, 'intent');
    const ofTurn = step.turn && this.promptOfTurn.get(step.turn);
    const parent = ofTurn || this.latestPrompt;
    const id = call.request ? step.id : call.result?.outcome.ref;
    // A request id that is used twice names neither call for other files.
    const callId = id && session.id && !this.usedIds.has(id) ? acsCallId(session.id, id) : undefined;
    if (id) this.usedIds.add(id);
    const setting: Setting = {
      session: session.id,
      agent: this.agent,
      principal: this.principal,
      depth: file.depths.get(session.id) ?? 0,
      lineage: this.lineage,
      span: `${this.prefix}:${callId ? id : `${step.timestamp} ${index}`}`,
      callId,
      prompt: parent ? { parent_id: parent, link_basis: ofTurn ? 'id' : 'order' } : undefined,
      leads: this.leads,
    };
    this.leads = undefined;
    emitCall(call, setting, file.out);
  }

  /** A stand-in's own record is judged as the hook that it is, so it brings no observations. */
  private prompt(step: Step, instruction: Instruction, name: string, isStandIn = true): void {
    const span = `${this.prefix}:${name}:prompt`;
    const related = step.answer && [step.answer.at];
    this.file.out.emit(
      step.at,
      {
        stage: 'prompt',
        component: this.agent,
        timestamp: step.timestamp,
        span_id: span,
        session_id: this.session.id,
        parent_session: this.spawn?.parent.id,
        principal: step.principal ?? this.principal,
        ...instruction,
        observations: isStandIn
          ? undefined
          : nonEmpty(
              observationsOf(
                [step, step.answer].filter((message) => message === step || (message && !isBroken(message))),
              ),
            ),
      },
      related,
    );
    this.latestPrompt = span;
    if (step.turn && !isStandIn) this.promptOfTurn.set(step.turn, span);
  }

  private hook(step: Step, index: number): void {
    const { method, answer, failure } = step;
    const { remarks } = this.file;
    const terms = method === HELLO ? serverHello(step) : undefined;
    if (terms) this.leads = { at: (answer ?? step).at, observations: handshakeLeads(step, terms, remarks) };
    if (method === SESSION_START) {
      this.principal = step.principal ?? asText(asObject(step.payload.user_identity).user_id);
      const instruction = intentIn(step);
      if (instruction && !this.spawn) this.standIn = { step, instruction };
    }
    const instruction = instructionIn(step, this.spawn !== undefined);
    if (instruction) this.prompt(step, instruction, `${step.id ?? step.timestamp} ${index}`, false);

    if (failure && method !== PING) {
      const fate = { proceeded: ' and went ahead', blocked: ' and was blocked', unknown: '' }[
        failure.outcome ?? 'unknown'
      ];
      const rule = failure.outcome === 'proceeded' ? 'acs-fail-open' : undefined;
      remarks.add(rule, `${quote(method)} got no decision (${quote(failure.cause)})${fate}.`, failure.at);
    }
    for (const { checks, at } of answer ? [step, answer] : [step]) {
      for (const { rule, sentence, isSuspect } of checks) if (isSuspect) remarks.add(rule, sentence, at);
    }

    // A hook that is no action still makes a chain if it was refused, or if its record is broken.
    const verdict = failure ? undefined : verdictOf(step);
    const isNotable =
      verdict !== undefined && (step.isOrphan || (verdict !== 'allow' && verdict !== 'modify'));
    const isAnswerBroken = answer !== undefined && isBroken(answer);
    if (!instruction && isBroken(step)) this.verdict(step, 'request');
    else if (isNotable || isAnswerBroken) this.verdict(step, 'answer');
  }

  private verdict(step: Step, cited: 'request' | 'answer'): void {
    const { answer, at, method } = step;
    const [own, other] = cited === 'answer' && answer ? [answer.at, at] : [at, answer?.at];
    const fields = verdictFields(step.failure ? {} : asObject(answer?.result));
    const id = step.isOrphan && this.session.id ? step.id : undefined;
    this.file.out.emit(
      own,
      {
        ...fields,
        timestamp: step.timestamp,
        operation: step.isOrphan ? (asText(asObject(step.payload.tool).name) ?? method) : method,
        session_id: this.session.id,
        call_id: id && acsCallId(this.session.id, id),
        parent_id: step.isOrphan ? undefined : this.latestPrompt,
        link_basis: this.latestPrompt && !step.isOrphan ? 'order' : undefined,
        observations: nonEmpty(observationsOf(instructionIn(step, false) ? [answer] : [step, answer])),
        details: { ...fields.details, request_id: step.id, request_hash: step.requestHash },
      },
      other && other !== own ? [other] : undefined,
    );
  }
}

/** Turns the sessions of a file into events and notices, once their chains and signatures have been checked. */
export function emitSessions(sessions: Sessions, writer: string, out: Output, remarks = new Remarks()): void {
  const all = [...sessions.byId.values()].filter(({ steps }) => steps.length > 0);
  const spawns = new Map<string, Spawn>();
  for (const parent of all) {
    for (const step of parent.steps) {
      const child = step.method === SPAWN && asText(step.payload.subagent_session_id);
      if (child && child !== parent.id && !spawns.has(child)) spawns.set(child, { step, parent });
    }
  }
  reportCounts(all, out);
  const file = { sessions, spawns, depths: depthsOf(spawns), writer, remarks, out };
  for (const session of all) new SessionEmitter(session, file).run();
  remarks.report(out);
}
