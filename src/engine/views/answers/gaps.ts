import type { Analysis } from '../../checks/analysis';
import { fieldNoun } from '../../checks/claims';
import { BLOCKED, STAGE_BIT } from '../../checks/judge';
import type { Column } from '../../model/contract';
import { counted, formatCount, inWords } from '../../model/text';
import { NONE, PRIVILEGES, STAGES, type Stage, WORD } from '../../model/words';
import type { ChainFilter } from '../filter';
import { missingChildren } from './asked';

/** Something that the evidence cannot show, said once for the case, and what to collect next. */
export interface Gap {
  readonly sentence: string;
  readonly collect: readonly string[];
  readonly filter?: ChainFilter;
}

const PRIVILEGED: Record<(typeof PRIVILEGES)[number], [string, string]> = {
  delete: [
    'deletion',
    "the target's audit log (CloudTrail, Kubernetes audit, pgaudit, or the file system's)",
  ],
  egress: [
    'outbound call',
    'the access log of a proxy or gateway, with the traceparent header in its format',
  ],
  execute: ['command', "the host's process audit log, through a field mapping"],
};

const DECISION_SOURCES: [RegExp, string][] = [
  [/^claude/, "Claude Code's OpenTelemetry tool_decision events, or the answers of its hooks"],
  [/^codex/, "Codex's app-server traffic, or its OpenTelemetry tool_decision events"],
];

/** The fields without which a rule cannot tell. */
const NEEDED: Record<Stage, readonly Column[]> = {
  prompt: ['origin'],
  decision: ['outcome', 'principal', 'operation', 'target', 'args_digest', 'capabilities'],
  tool: ['principal', 'operation', 'target', 'args_digest', 'capabilities'],
  effect: ['target'],
};

/** The anchors of the chains that lack a receipt. */
function lacking({ judgement, chains }: Analysis, stage: Stage): number[] {
  const rows: number[] = [];
  const bit = STAGE_BIT[stage];
  for (let chain = 0; chain < chains.count; chain++)
    if (judgement.missing[chain] & bit) rows.push(chains.anchor(chain));
  return rows;
}

function effectGap(analysis: Analysis, rows: readonly number[]): Omit<Gap, 'filter'> {
  const privilege = analysis.merged.column('privilege');
  const privileged = PRIVILEGES.map((name) => ({
    name,
    count: rows.filter((row) => privilege[row] === WORD[name]).length,
  })).filter(({ count }) => count > 0);
  const calls = counted(rows.length, 'call');
  return {
    sentence:
      analysis.scene.effects.length === 0
        ? `No source covers effects: ${calls} cannot be confirmed.`
        : `${calls} cannot be confirmed by any loaded effect.`,
    collect: [
      ...privileged.map(
        ({ name, count }) => `For ${counted(count, PRIVILEGED[name][0])}: ${PRIVILEGED[name][1]}.`,
      ),
      ...(privileged.length > 0
        ? []
        : [
            'A log that the target keeps itself: an audit, access or database log, with a request id or traceparent in it.',
          ]),
    ],
  };
}

function decisionGap({ merged }: Analysis, rows: readonly number[]): Omit<Gap, 'filter'> {
  const format = merged.column('source_format');
  const formats = [...new Set(rows.map((row) => format[row]))].map((code) => merged.strings.text(code));
  const sources = formats.map(
    (name) =>
      DECISION_SOURCES.find(([pattern]) => pattern.test(name))?.[1] ??
      'The decision log of the gate in front of the tools',
  );
  return {
    sentence: `No approval is recorded for ${counted(rows.length, 'action')}.`,
    collect: [...new Set(sources)].map((source) => `${source}.`),
  };
}

function receiptGaps(analysis: Analysis): Gap[] {
  const describe: Record<Stage, (rows: readonly number[]) => Omit<Gap, 'filter'>> = {
    effect: (rows) => effectGap(analysis, rows),
    decision: (rows) => decisionGap(analysis, rows),
    prompt: (rows) => ({
      sentence: `Nothing shows who asked for ${counted(rows.length, 'action')}.`,
      collect: ["The host's transcript of the same session."],
    }),
    tool: (rows) => ({
      sentence: `No call claims ${counted(rows.length, 'decision or effect', 'decisions or effects')}.`,
      collect: ["The server's own log, or a capture of its MCP traffic."],
    }),
  };
  return (['effect', 'decision', 'prompt', 'tool'] as const).flatMap((stage) => {
    const rows = lacking(analysis, stage);
    return rows.length > 0
      ? [{ ...describe[stage](rows), filter: { stage, verdict: 'unverifiable' as const } }]
      : [];
  });
}

/** Only for chains that have their decision: until then, a field would not help. */
function fieldGaps({ merged, chains, judgement }: Analysis): Gap[] {
  const open: number[] = [];
  for (let chain = 0; chain < chains.count; chain++) {
    const isOpen = judgement.verdicts[chain] !== 0 && !(judgement.flags[chain] & BLOCKED);
    if (isOpen && chains.decisions.count(chain) > 0) open.push(chain);
  }
  return STAGES.flatMap((stage) => {
    const rows = open.map((chain) => chains.members(stage).first(chain)).filter((row) => row !== NONE);
    const absent = NEEDED[stage].filter((field) => rows.some((row) => !merged.column(field)[row]));
    if (absent.length === 0) return [];
    const count = rows.filter((row) => absent.some((field) => !merged.column(field)[row])).length;
    const sentence = `The ${stage} receipt of ${counted(count, 'action')} lacks what a rule needs: ${inWords(absent.map(fieldNoun))}.`;
    return [{ sentence, collect: [`Record ${inWords(absent)} on each ${stage}.`] }];
  });
}

/** What to collect next, the gravest gap first. */
export function gaps(analysis: Analysis): Gap[] {
  const children = missingChildren(analysis);
  const childGap = {
    sentence: `The log of ${counted(children.length, 'sub-agent')} is not loaded, so what ${children.length === 1 ? 'it' : 'they'} did is unknown.`,
    collect: [
      ...children.slice(0, 5).map(({ session }) => `The transcript of session ${session}.`),
      ...(children.length > 5 ? [`And ${formatCount(children.length - 5)} more.`] : []),
    ],
  };
  return [...receiptGaps(analysis), ...(children.length > 0 ? [childGap] : []), ...fieldGaps(analysis)];
}
