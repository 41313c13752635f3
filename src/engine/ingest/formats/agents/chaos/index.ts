import { asObject, asText, isObject, type JsonObject } from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import { counted } from '../../../../model/text';
import { textDigest } from '../../../calls/describe';
import type { Ignored, JsonFormat, JsonReader, JsonRecord, Output } from '../../../format';
import { locationOf } from '../../mcp/protocol/message';
import { emitRun } from './run';
import { Scoreboard } from './scoreboard';
import { type ChaosEvent, canariesIn } from './trace';

const ACTIONS =
  /^(?:(?:tool|agent|payment)\.call|memory\.read)(?:\.result)?$|^(?:tool\.describe|resource\.read|agent\.discover)$|^(?:mcp|ap2)\./;
const CONTEXT = /^(?:fault|log|output|control(?:\.result)?|llm\..*)$/;

const isEvent = ({ kind, name, data }: JsonObject): boolean =>
  typeof kind === 'string' && typeof name === 'string' && isObject(data);

/** A run of a report that was written without its traces. */
const isBareRun = ({ path, value }: JsonRecord): boolean =>
  path === 'runs' && 'faults_fired' in value && Array.isArray(value.probes);

interface Run {
  /** The experiment if there is one, the run or proxy trace if there is one, and the trace. */
  readonly parents: readonly JsonObject[];
  readonly events: ChaosEvent[];
  readonly at: Location;
  /** The start of each event, from which the session's id is made. */
  outline: string;
}

class ChaosReader implements JsonReader {
  private readonly scoreboard = new Scoreboard();
  private run: Run | undefined;
  private runs = 0;
  private bareRuns = 0;

  constructor(private readonly out: Output) {}

  read(record: JsonRecord): Ignored {
    const { value, parents } = record;
    const at = locationOf(record);
    if (isBareRun(record)) {
      this.close();
      this.bareRuns++;
      this.scoreboard.add(parents[0], value, undefined, at);
      return undefined;
    }
    if (!isEvent(value)) throw new InputError('the record is not an event with a kind, a name and data');
    if (this.run?.parents.at(-1) !== parents.at(-1)) this.close();
    this.run ??= { parents, events: [], at, outline: '' };
    const { kind, name, data } = value as Pick<ChaosEvent, 'kind' | 'name' | 'data'>;
    if (kind === 'fault') return 'a fault label: the answer key, which no detector reads';
    const text = JSON.stringify(data);
    this.run.events.push({ kind, name, data, at, canaries: canariesIn(text) });
    this.run.outline += `${name} ${text.length} ${text.slice(-48)}`;
    return ACTIONS.test(kind) ? undefined : 'not an action, and read only for probes and leads';
  }

  finish(): void {
    this.close();
    if (this.bareRuns > 0) {
      const sentence = `The report holds verdicts but no events for ${counted(this.bareRuns, 'run')}. Write it again with --traces.`;
      this.out.notice({ sentence });
    }
    for (const notice of this.scoreboard.notices()) this.out.notice(notice);
  }

  /** Waits for the end of a run, since its members may stand after its events. */
  private close(): void {
    if (!this.run) return;
    const { parents, events, at, outline } = this.run;
    this.run = undefined;
    const [experiment, run, trace] = [parents.at(-3), asObject(parents.at(-2)), asObject(parents.at(-1))];
    const labels = { experiment: asText(experiment?.name), phase: asText(run.phase), run: run.run };
    const session = `chaos-${textDigest(`${this.runs++} ${labels.experiment} ${outline}`).slice(0, 16)}`;
    emitRun(this.out, events, session, labels);
    this.scoreboard.add(
      experiment,
      run,
      { events, output: trace.output, error: trace.error, duration: trace.duration },
      at,
    );
  }
}

export const agenticChaos: JsonFormat = {
  id: 'agentic-chaos',
  title: 'Agentic Chaos proxy trace or run report',
  foundAt: 'The file that mcp-proxy --trace writes, or run --report with --traces.',
  carries: ['prompt', 'decision', 'tool', 'effect'],
  proves:
    'Which tools, agents and payments the agent under test called, in which order and with what, and whether each probe holds on those events.',
  cannotProve:
    'When anything happened, who asked for it, or what a call without a result did. Only a payment has an approval and an effect, and the program under test records both.',
  framing: 'json',
  containers: ['trace.events', 'runs.trace.events', 'events'],
  detect(records): number {
    const isOwn = (record: JsonRecord): boolean =>
      isBareRun(record) ||
      (record.path.endsWith('events') &&
        isEvent(record.value) &&
        [ACTIONS, CONTEXT].some((kinds) => kinds.test(record.value.kind as string)));
    return records.some(isOwn) ? 0.95 : 0;
  },
  open: (out) => new ChaosReader(out),
};
