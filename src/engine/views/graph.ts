import { BASES, type BasisInfo } from '../model/bases';
import { credentialsIn } from '../model/credentials';
import { replaceSpans } from '../model/credentials/replace';
import { clip, formatCount, visible } from '../model/text';
import { STAGES, type Stage } from '../model/words';
import type { ChainDetail, EventDetail, LinkDetail } from './chain';
import type { Finding } from './claims';

export interface GraphNode {
  readonly id: string;
  readonly stage: Stage;
  /** Its place down the lane, in node heights. */
  readonly row: number;
  /** Safe to draw: invisible characters are spelled out. */
  readonly label: string;
  readonly detail: string;
  /** A `ghost` stands for a missing receipt, and `context` for an event of another chain. */
  readonly kind: 'event' | 'ghost' | 'group' | 'context';
  readonly violated?: boolean;
  readonly eventKey?: string;
  readonly component?: string;
}

export interface GraphEdge {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** `none` leads to or from a ghost. */
  readonly line: BasisInfo['line'] | 'none';
  readonly label?: string;
  /** What it means, in words. */
  readonly about: string;
  readonly violated?: boolean;
}

/** A picture in four fixed lanes, as plain data: the page draws it with Cytoscape, and the report as SVG. */
export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly leftOut?: string;
}

const DRAWN_PER_STAGE = 12;
const SHORT_NAMES: Record<string, string> = {
  args_digest: 'arguments',
  idempotency_key: 'key',
  delegation_depth: 'depth',
  capabilities: 'scope',
  expires_at: 'expired',
  outcome: 'denied',
  parent_id: 'reused',
  event_id: 'duplicate',
};

const NODE_CHARS = 80;

/**
 * A graph is saved as a picture, and a server may be named by its URL or its command, so credentials are masked. They
 * have no numbers, since each label is made alone.
 */
export function nodeText(text: string | null | undefined): string {
  const start = clip(text ?? '', 10 * NODE_CHARS);
  const masked = replaceSpans(start, credentialsIn(start), () => '[secret]');
  return visible(clip(masked, NODE_CHARS));
}

function eventDetail({ event, stage }: EventDetail, chain: ChainDetail): string {
  if (!chain.visibleFields.includes('operation')) return event.timestamp?.slice(11, 23) ?? '';
  if (stage === 'prompt') return event.origin?.replace('_', ' ') ?? '';
  if (stage === 'decision') {
    const outcome = event.outcome ?? event.pending ?? 'no outcome';
    return event.decided_by && event.decided_by !== 'not_recorded'
      ? `${outcome} · ${event.decided_by}`
      : outcome;
  }
  if (stage === 'tool')
    return event.status === 'denied' || event.status === 'not_started'
      ? 'did not run'
      : (event.operation ?? '');
  return `${event.result ?? 'applied'} ${event.access ?? 'write'}`;
}

/** The findings that went wrong on the way into an event, or in the event itself. */
function findingsAt({ findings }: ChainDetail, { key, stage }: EventDetail): Finding[] {
  return findings.filter((finding) => {
    const blamed = finding.rule === 'effect-once' ? finding.events.slice(1) : finding.events;
    return finding.stage === stage && blamed.some((event) => event.key === key);
  });
}

/** One chain. A substitution is marked on the edge where it happens, and a missing receipt is a ghost. */
export function chainGraph(chain: ChainDetail): Graph {
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  const drawn = STAGES.map((stage) => chain.events[stage].slice(0, DRAWN_PER_STAGE));
  const height = Math.max(1, ...drawn.map((events) => events.length));
  const firstOf = (index: number): string | undefined =>
    nodes.find(({ stage }) => stage === STAGES[index])?.id;
  const linkTo = (
    event: EventDetail,
    link: LinkDetail | undefined,
    findings: readonly Finding[],
  ): boolean => {
    if (!link || !nodes.some(({ id }) => id === link.parent.key)) return false;
    const names = new Set(findings.map(({ field, rule }) => SHORT_NAMES[field ?? ''] ?? field ?? rule));
    const { line, by } = BASES[link.basis];
    const label =
      names.size > 0
        ? `≠ ${nodeText([...names][0])}${names.size > 1 ? ` +${names.size - 1}` : ''}`
        : undefined;
    edges.push({
      id: `${link.parent.key}>${event.key}`,
      from: link.parent.key,
      to: event.key,
      line,
      label,
      about: `joined by ${by}`,
      violated: names.size > 0,
    });
    return true;
  };
  const gapTo = (index: number, to: string): void => {
    const from = firstOf(index - 1);
    if (from) edges.push({ id: `${from}>${to}`, from, to, line: 'none', about: 'no link' });
  };

  STAGES.forEach((stage, index) => {
    if (chain.missing.includes(stage)) {
      nodes.push({
        id: `missing-${stage}`,
        stage,
        row: (height - 1) / 2,
        label: `no ${stage} receipt`,
        detail: '',
        kind: 'ghost',
      });
      gapTo(index, `missing-${stage}`);
    }
    drawn[index].forEach((event, position) => {
      const findings = findingsAt(chain, event);
      const { key, link, promptLink } = event;
      const isLinked = stage !== 'prompt' && linkTo(event, link, findings);
      if (!isLinked) gapTo(index, key);
      if (!isLinked || chain.events.decision[0]?.link === undefined) linkTo(event, promptLink, []);
      nodes.push({
        id: key,
        stage,
        row: position + (height - drawn[index].length) / 2,
        label: nodeText(event.event.component ?? stage),
        detail: nodeText(eventDetail(event, chain)),
        kind: 'event',
        violated: findings.length > 0,
        eventKey: key,
      });
    });
  });
  const hidden = STAGES.reduce((sum, stage, index) => sum + chain.counts[stage] - drawn[index].length, 0);
  return {
    nodes,
    edges,
    leftOut: hidden > 0 ? `${formatCount(hidden)} more events of this chain are not drawn.` : undefined,
  };
}
