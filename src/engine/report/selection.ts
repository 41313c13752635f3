import type { Annotation, Casework } from '../case/casework';
import { locateAnnotations, type Whereabouts } from '../case/locate';
import type { Analysis } from '../checks/analysis';
import { HAS_LEAD, LEAD } from '../checks/judge';
import { inferredLink, unattributedEvent } from '../checks/rules/link-leads';
import { ensure } from '../model/arrays';
import { counted, formatCount } from '../model/text';
import { NONE } from '../model/words';
import { chainClaims, type Finding } from '../views/claims';

export const MOST_FINDINGS = 1000;
export const MOST_CHAINS = 200;
/** Of the chains that come in for a lead alone. */
const MOST_LEADS = 25;

export interface Located extends Whereabouts {
  readonly annotation: Annotation;
}

export interface ChosenFinding {
  readonly chain: number;
  readonly finding: Finding;
  /** The id that the draft knows it by. */
  readonly draftedAs?: string;
}

export interface Selection {
  readonly findings: readonly ChosenFinding[];
  readonly picked: readonly number[];
  /** The annotations that say something, by chain. Those that are in none are under `NONE`. */
  readonly annotations: ReadonlyMap<number, readonly Located[]>;
  readonly omissions: readonly string[];
}

export function chainsOfKeys({ recorded, chains, folding }: Analysis, keys: readonly string[]): number[] {
  const rows = recorded.rowsOfKeys(keys);
  return keys.map((key) =>
    rows.has(key) ? chains.chainOf[folding.primaryOf(rows.get(key) as number)] : NONE,
  );
}

function annotationsByChain(analysis: Analysis, all: readonly Annotation[]): Map<number, Located[]> {
  const telling = all.filter(
    ({ starred, tags, notes, disposition }) => starred || tags.length + notes.length > 0 || disposition,
  );
  const places = locateAnnotations(analysis, telling);
  const keys = places.map(({ id, chainId }) => (id && chainId) ?? '');
  const byChain = new Map<number, Located[]>();
  chainsOfKeys(analysis, keys).forEach((chain, index) => {
    ensure(byChain, chain, () => []).push({ ...places[index], annotation: telling[index] });
  });
  return byChain;
}

function chainsWhere(analysis: Analysis, test: (chain: number) => unknown): number[] {
  const found: number[] = [];
  for (let chain = 0; chain < analysis.chains.count; chain++) if (test(chain)) found.push(chain);
  return analysis.inOrder(found);
}

const findingsOf = (analysis: Analysis, chain: number): readonly Finding[] =>
  chainClaims(analysis, chain, ['finding']).findings;

/** In the order of time. Where not all fit, those on chains that the analyst has marked are kept first. */
function firstFindings(analysis: Analysis, marked: Selection['annotations'], most: number): ChosenFinding[] {
  const violated = chainsWhere(analysis, (chain) => analysis.judgement.violatedAt[chain]);
  const kept = new Map<number, ChosenFinding[]>();
  let room = most;
  for (const chain of violated.toSorted((a, b) => Number(marked.has(b)) - Number(marked.has(a)))) {
    if (room === 0) break;
    const findings = findingsOf(analysis, chain).slice(0, room);
    kept.set(
      chain,
      findings.map((finding) => ({ chain, finding })),
    );
    room -= findings.length;
  }
  return violated.flatMap((chain) => kept.get(chain) ?? []);
}

/** An id starts with a key of its chain, which still finds the chain after another event has come to name it. */
function namedFindings(analysis: Analysis, ids: readonly string[]): (ChosenFinding | undefined)[] {
  const keys = ids.map((id) => id.split(':')[0]);
  return chainsOfKeys(analysis, keys).map((chain, index) => {
    if (chain === NONE) return undefined;
    const id = analysis.chainId(chain) + ids[index].slice(keys[index].length);
    const finding = findingsOf(analysis, chain).find((finding) => finding.id === id);
    return finding && { chain, finding, draftedAs: ids[index] };
  });
}

/** The ids in a draft that stand for nothing under an analysis. */
export function unknownChoices(
  analysis: Analysis,
  { findings = [], chains = [] }: Casework['report'],
): string[] {
  const [named, found] = [namedFindings(analysis, findings), chainsOfKeys(analysis, chains)];
  return [
    ...findings.filter((_, index) => !named[index]),
    ...chains.filter((_, index) => found[index] === NONE),
  ];
}

/** Doubts about links are left aside: they are about the telemetry, and can be on every chain of a case. */
function chainsWithLeads(analysis: Analysis): number[] {
  const { flags, answers, violatedAt } = analysis.judgement;
  const telling = [...answers].filter(([id]) => id !== inferredLink.id && id !== unattributedEvent.id);
  return chainsWhere(
    analysis,
    (chain) =>
      flags[chain] & HAS_LEAD && !violatedAt[chain] && telling.some(([, codes]) => codes[chain] & LEAD),
  );
}

/** The findings and chains that a draft stands for under an analysis, and what that leaves out. */
export function select(analysis: Analysis, casework: Casework, most = MOST_FINDINGS): Selection {
  const { report: draft } = casework;
  const annotations = annotationsByChain(analysis, casework.annotations);
  const named = draft.findings && namedFindings(analysis, draft.findings);
  const offered = named
    ? [...new Map(named.flatMap((chosen) => (chosen ? [[chosen.finding.id, chosen]] : []))).values()]
    : firstFindings(analysis, annotations, most + 1);
  const findings =
    named || offered.length <= most ? offered.slice(0, most) : firstFindings(analysis, annotations, most);
  const shown = new Set(findings.map(({ chain }) => chain));

  const withLeads = chainsWithLeads(analysis);
  const isUnviolated = (chain: number): boolean => chain !== NONE && !analysis.judgement.violatedAt[chain];
  const wanted = draft.chains
    ? chainsOfKeys(analysis, draft.chains)
    : [...analysis.inOrder([...annotations.keys()].filter(isUnviolated)), ...withLeads.slice(0, MOST_LEADS)];
  const standing = [...new Set(wanted)].filter((chain) => chain !== NONE && !shown.has(chain));
  const picked = standing.slice(0, MOST_CHAINS);
  for (const chain of picked) shown.add(chain);

  const unshown = (chains: Iterable<number>): number =>
    [...chains].filter((chain) => chain !== NONE && !shown.has(chain)).length;
  const violated = unshown(chainsWhere(analysis, (chain) => analysis.judgement.violatedAt[chain]));
  const lacking = (count: number, noun: string, kind = ''): string | false =>
    count > 0 && `Not shown: ${counted(count, noun)}${kind}.`;
  const omissions = [
    named && 'The analyst chose which findings to show.',
    offered.length > most &&
      `A report holds at most ${formatCount(most)} findings, and there are more. The CSV and Timesketch exports have no such limit.`,
    standing.length > MOST_CHAINS &&
      `A report holds at most ${MOST_CHAINS} other chains, and more were picked.`,
    lacking(violated, 'violated chain'),
    lacking(unshown(withLeads), 'chain', ' with a lead'),
    lacking(unshown(annotations.keys()), 'chain', ' that the analyst has marked'),
    lacking(unknownChoices(analysis, draft).length, 'chosen item', ' that this analysis does not have'),
  ].filter((sentence) => typeof sentence === 'string');
  return { findings, picked, annotations, omissions };
}
