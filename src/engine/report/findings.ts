import type { Casework } from '../case/casework';
import type { Analysis } from '../checks/analysis';
import { RESTS_ON_ANALYST } from '../checks/judge';
import { InputError } from '../model/limits';
import { STAGES } from '../model/words';
import { LISTED_EVENTS } from '../views/chain';
import { ending } from '../views/list';
import type { Action, Citation, Remarks, ReportFinding } from './model';
import { Censor } from './redact/censor';
import type { ChosenFinding, Located, Selection } from './selection';

const MOST_PRINCIPALS = 10_000;

/** What the parts of one report share. */
export interface Context {
  readonly analysis: Analysis;
  readonly censor: Censor;
  readonly selection: Selection;
}

/** Everything is studied before anything is written, so a secret is masked wherever it first stands. */
export function contextOf(analysis: Analysis, casework: Casework, selection: Selection): Context {
  const { include = [], pseudonyms, pseudonymKey } = casework.report;
  if (pseudonyms && !pseudonymKey) throw new InputError('pseudonyms need a key, and the case has none');
  const censor = new Censor(analysis, { include, pseudonymKey: pseudonyms ? pseudonymKey : undefined });
  const { merged, chains } = analysis;
  for (const { name } of merged.sources) censor.learn(name, 'file');
  // A note may name somebody who is in no reported chain.
  for (const kind of pseudonyms ? (['principal', 'component'] as const) : [])
    for (const code of [...new Set(merged.column(kind))].slice(0, MOST_PRINCIPALS))
      if (code) censor.learn(merged.strings.text(code), kind);
  for (const chain of new Set([...selection.findings.map(({ chain }) => chain), ...selection.picked]))
    for (const stage of STAGES)
      for (const row of chains.members(stage).all(chain).slice(0, LISTED_EVENTS)) censor.study(row);
  for (const { finding } of selection.findings) censor.studyCited(finding.events);
  const notes = casework.annotations.flatMap(({ notes }) => notes.map(({ text }) => text));
  for (const text of [casework.report.summary ?? '', ...notes]) censor.learn(text);
  return { analysis, censor, selection };
}

export function citation({ stage, eventId, file, line }: Citation): Citation {
  return { stage, eventId, file, line };
}

export function actionOf({ analysis, censor }: Context, chain: number): Action {
  const anchor = analysis.chains.anchor(chain);
  const { file, line } = analysis.recorded.ref(anchor);
  return {
    chain: analysis.chainId(chain),
    ...censor.label(chain),
    verdict: analysis.verdict(chain),
    ending: ending(analysis, chain),
    time: analysis.merged.timestamp(anchor),
    source: { file: censor.file(file), line },
  };
}

/** A subject is named by its place. Its stored label may quote anything. */
export function remarksOf(censor: Censor, { annotation, id }: Located): Remarks {
  const { subject, starred, tags, notes, disposition } = annotation;
  const { stage, file, line } = subject.event;
  const place = `the ${stage} at ${censor.file(file)}:${line}`;
  const about = {
    event: place,
    link: `the link to ${place}`,
    chain: id ? 'the chain' : `the chain of ${place}`,
    finding: id ? 'the finding' : `a finding on ${place}`,
  }[subject.kind];
  return {
    about: id ? about : `${about}, which this analysis does not have`,
    starred,
    tags: tags.map((tag) => censor.text(tag)),
    notes: notes.map(({ text, author, at }) => ({
      text: censor.text(text),
      author: censor.text(author),
      at,
    })),
    disposition: disposition && {
      value: disposition.value,
      author: censor.text(disposition.author),
      at: disposition.at,
    },
  };
}

export function findingOf(context: Context, { chain, finding }: ChosenFinding): ReportFinding {
  const { analysis, censor, selection } = context;
  const { id, rule, stage, sentence, field, expected, actual, events } = censor.finding(finding);
  const own = selection.annotations.get(chain)?.filter((located) => located.id === finding.id) ?? [];
  return {
    id,
    rule,
    title: censor.prose(analysis.judgement.rules.find((known) => known.id === rule)?.title ?? rule),
    stage,
    sentence,
    field,
    expected,
    actual,
    evidence: events.map(citation),
    restsOnAnalyst: (analysis.judgement.flags[chain] & RESTS_ON_ANALYST) !== 0,
    action: actionOf(context, chain),
    remarks: own.map((located) => remarksOf(censor, located)),
  };
}

/** On the chain, its events and its links. */
export function chainRemarks({ censor, selection }: Context, chain: number): Remarks[] {
  return (selection.annotations.get(chain) ?? [])
    .filter(({ annotation }) => annotation.subject.kind !== 'finding')
    .map((located) => remarksOf(censor, located));
}
