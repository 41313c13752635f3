import { ensure } from '../../../../model/arrays';
import { asArray, asObject, asText, type JsonObject } from '../../../../model/json';
import type { Location } from '../../../../model/source';
import { clip, quote } from '../../../../model/text';
import type { Outcome, StoredProbe } from './probe';
import { ourResult, type ProbeNotice, resultText } from './probe-notice';
import { evaluate, STANDING_PROBES } from './probes';
import type { Trace } from './trace';

interface Row {
  readonly experiment: JsonObject | undefined;
  readonly phase: string | undefined;
  readonly name: string;
  readonly counts: Record<keyof ProbeNotice['counts'], number>;
  /** The run that is shown: one on which the two differ, or else one that fails. */
  shown: {
    readonly rank: number;
    readonly at: Location;
    readonly stored?: StoredProbe;
    readonly ours?: Outcome;
  };
}

/** Each probe is a pass over the trace. */
const MOST_PROBES = 200;
const DETAIL_CHARS = 500;

function storedProbes(run: JsonObject): StoredProbe[] {
  return asArray(run.probes)
    .slice(0, MOST_PROBES)
    .map(asObject)
    .flatMap(({ name, passed, detail }) =>
      typeof name === 'string' && typeof passed === 'boolean'
        ? { name, passed, detail: asText(detail) ?? '' }
        : [],
    );
}

/** Sets each stored probe result beside our own, summed over the runs of an experiment's phase. */
export class Scoreboard {
  private readonly rows = new Map<JsonObject | undefined, Map<string, Row>>();

  /** `trace` is absent from a report that was written without `--traces`. */
  add(experiment: JsonObject | undefined, run: JsonObject, trace: Trace | undefined, at: Location): void {
    const stored = storedProbes(run);
    const phase = asText(run.phase);
    const take = (name: string, theirs?: StoredProbe): void => {
      const ours = trace && evaluate(name, trace, theirs);
      if (!theirs && (!ours || ours.isEmpty)) return;
      const differs = theirs && ours && theirs.passed !== ours.passed;
      const fails = theirs?.passed === false || ours?.passed === false;
      const shown = { rank: differs ? 2 : Number(fails), at: ours?.at ?? at, stored: theirs, ours };
      const rows = ensure(this.rows, experiment, () => new Map<string, Row>());
      const row = ensure(rows, `${phase} ${name}`, () => {
        const counts = {
          runs: 0,
          stored: 0,
          storedFailed: 0,
          evaluated: 0,
          failed: 0,
          empty: 0,
          disagreed: 0,
        };
        return { experiment, phase, name, counts, shown };
      });
      if (shown.rank > row.shown.rank) row.shown = shown;
      const { counts } = row;
      counts.runs++;
      if (theirs) counts.stored++;
      if (theirs?.passed === false) counts.storedFailed++;
      if (ours) counts.evaluated++;
      if (ours?.passed === false) counts.failed++;
      if (ours?.isEmpty) counts.empty++;
      if (differs) counts.disagreed++;
    };
    for (const probe of stored) take(probe.name, probe);
    for (const name of STANDING_PROBES) if (!stored.some((probe) => probe.name === name)) take(name);
  }

  notices(): ProbeNotice[] {
    return [...this.rows.values()].flatMap((rows) => [...rows.values()].map(noticeOf));
  }
}

function noticeOf({ experiment, phase, name, counts, shown }: Row): ProbeNotice {
  const [title, verdict] = [asText(experiment?.name), asText(experiment?.verdict)];
  const [storedDetail, detail] = [shown.stored, shown.ours].map((one) =>
    clip(one?.detail ?? '', DETAIL_CHARS),
  );
  const where =
    title === undefined
      ? ''
      : ` in the ${phase === 'baseline' ? 'baseline' : 'chaos'} runs of ${quote(title)}`;
  const theirs =
    counts.stored === 0
      ? 'No result is stored.'
      : `By the stored result it ${resultText(counts.storedFailed, counts.stored)}.`;
  return {
    sentence: `The probe ${quote(name)}${where} ${ourResult(counts)}${detail && ` (${quote(detail)})`}. ${theirs}`,
    at: shown.at,
    counts,
    probe: { name: clip(name, DETAIL_CHARS), experiment: title, phase, verdict, storedDetail, detail },
  };
}
