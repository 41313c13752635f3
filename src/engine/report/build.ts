import type { Casework, EventMark } from '../case/casework';
import { remembered } from '../model/arrays';
import { EXTRAS } from '../model/extras';
import type { Source } from '../model/source';
import { compareText } from '../model/text';
import { FAULTS, NONE, type Profile } from '../model/words';
import { VERSION } from '../version';
import { missingChildren } from '../views/answers/asked';
import { coverage } from '../views/answers/coverage';
import { describeChain } from '../views/chain';
import { type Summary, summarise } from '../views/summary';
import type { Workspace } from '../workspace';
import { commandOf, type Invocation } from './command';
import { exhibitOf } from './exhibit';
import { type Context, contextOf, findingOf, remarksOf } from './findings';
import { type Citation, type Exhibit, REPORT_VERSION, type Report, type ReportFile } from './model';
import type { Censor } from './redact/censor';
import { redactCause, redactSentence } from './redact/quotes';
import { select } from './selection';
import { timelineOf } from './timeline';

export interface ReportRequest {
  readonly profile: Profile;
  /** Its judgements, offsets and rules must be those that the workspace has adopted. */
  readonly casework: Casework;
  readonly invocation?: Invocation;
}

const LISTED_PER_FILE = 10;

/** These read every event, and the preview is made again at each change of the draft. */
const whole = {
  coverage: remembered(coverage),
  summary: remembered(summarise),
  children: remembered(missingChildren),
};

function fileOf(censor: Censor, source: Source): ReportFile {
  const {
    name,
    sha256 = '',
    size,
    format,
    records,
    used,
    rejected,
    events,
    error,
    problems,
    notices,
  } = source;
  return {
    name: censor.file(name),

    sha256,
    bytes: size,
    format: censor.prose(format),
    records,
    used,
    ignored: records - used - rejected,
    rejected,
    events,
    error: error && redactCause(censor, error),
    problems: problems
      .slice(0, LISTED_PER_FILE)
      .map(({ line, cause }) => ({ line, cause: redactCause(censor, cause) })),
    notices: notices
      .slice(0, LISTED_PER_FILE)
      .map(({ at, sentence }) => ({ line: at?.line, sentence: redactSentence(censor, sentence) })),
  };
}

function coverageOf(
  { censor }: Context,
  workspace: Workspace,
  { faults, skews }: Summary,
): Report['coverage'] {
  const analysis = workspace.analysis('auto');
  const { highestProfile, sources, gaps } = whole.coverage(analysis, workspace.evidence.options);
  for (const { session } of whole.children(analysis)) censor.learn(session, 'id');
  const names = new Set(analysis.recorded.sources.map(({ name }) => name));
  return {
    highestProfile,
    sources: sources.map(({ name, format, stages }) => ({
      name: names.has(name) ? censor.file(name) : censor.prose(name),
      format: censor.prose(format.title),
      stages,
      cannotProve: censor.prose(format.cannotProve),
    })),
    gaps: gaps.map(({ sentence, collect }) => ({
      sentence,
      collect: collect.map((advice) => censor.prose(advice)),
    })),
    faults: FAULTS.filter((fault) => faults[fault] > 0).map((fault) => ({ fault, chains: faults[fault] })),
    skews: skews.slice(0, LISTED_PER_FILE).map(({ component, against, leastOffsetMs }) => ({
      component: censor.value(component, 'component'),
      against: censor.value(against, 'component'),
      leastOffsetMs,
    })),
  };
}

/** The report of a case. It reads no clock, so the same case gives the same report. */
export async function buildReport(workspace: Workspace, request: ReportRequest): Promise<Report> {
  const { profile, casework, invocation = {} } = request;
  const { evidence } = workspace;
  // Files may be added while others are being hashed.
  while (evidence.table.sources.some(({ sha256 }) => !sha256)) await evidence.hash();
  const analysis = workspace.analysis(profile);
  const selection = select(analysis, casework);
  const context = contextOf(analysis, casework, selection);
  const { censor } = context;
  const reported = [...new Set([...selection.findings.map(({ chain }) => chain), ...selection.picked])];
  const details = reported.map((chain) => describeChain(analysis, chain));
  for (const { leads } of details) for (const { events } of leads) censor.studyCited(events);
  const summary = whole.summary(analysis);
  const { events, chains, violated, unverifiable, verified, withLeads, unclaimedEffects, rejected } = summary;
  const cited = ({ stage, eventId, file, line }: EventMark): Citation => ({
    stage,
    eventId: censor.value(eventId, 'id'),
    file: censor.file(file),
    line,
  });

  const timeline = timelineOf(context, reported);
  const covered = coverageOf(context, workspace, summary);
  const findings = selection.findings.map((chosen) => findingOf(context, chosen));
  const exhibits: Exhibit[] = [];
  for (const [index, chain] of reported.entries())
    exhibits.push(await exhibitOf(context, evidence, chain, details[index]));
  return {
    tracebindReport: REPORT_VERSION,
    version: VERSION,
    profile,
    title: censor.text(casework.title.trim()) || 'Incident report',
    summary: censor.text((casework.report.summary ?? '').replace(/\r\n?/g, '\n').trim()),
    counts: { events, chains, violated, unverifiable, verified, withLeads, unclaimedEffects, rejected },
    omissions: selection.omissions,
    findings,
    picked: selection.picked.map((chain) => analysis.chainId(chain)),
    chains: exhibits,
    timeline,
    coverage: covered,
    judgements: casework.judgements.map(({ action, parent, child, author, at }) => ({
      action,
      parent: cited(parent),
      child: cited(child),
      author: censor.text(author),
      at,
    })),
    offsets: Object.entries(casework.offsets)
      .sort(([a], [b]) => compareText(a, b))
      .map(([component, ms]) => ({ component: censor.value(component, 'component'), ms })),
    otherRemarks: (selection.annotations.get(NONE) ?? []).map((located) => remarksOf(censor, located)),
    files: summary.sources.map((source) => fileOf(censor, source)),
    rules: summary.rules.map(({ id, title, kind, when, limits, answers, leads }) => ({
      id,
      title: censor.prose(title),
      kind,
      when: censor.prose(when),
      limits: limits && censor.prose(limits),
      holds: answers.holds,
      violated: answers.violated,
      cannotTell: answers.cannot_tell,
      leads,
    })),
    disclosure: {
      included: EXTRAS.filter((extra) => censor.allows(extra)),
      pseudonyms: censor.hasPseudonyms,
    },
    command: commandOf(censor, evidence, casework, profile, invocation),
  };
}
