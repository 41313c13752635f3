import type { Evidence } from '../ingest/evidence';
import { unknownFields } from '../ingest/receipt';
import type { ContractEvent } from '../model/contract';
import type { Extra } from '../model/extras';
import { clip } from '../model/text';
import { STAGES } from '../model/words';
import { byStage, type ChainDetail, type RecordDetail } from '../views/chain';
import type { Statement } from '../views/claims';
import { chainGraph } from '../views/graph';
import { chainMatrix, STACKED } from '../views/matrix';
import { verdictSentence } from '../views/verdict-sentence';
import { actionOf, type Context, chainRemarks, citation } from './findings';
import type { Content, Exhibit, Said } from './model';
import { ALLOWLIST, treatmentOf } from './redact/allowlist';
import type { Censor } from './redact/censor';

const CONTENT_CHARS = 4000;
/** Far more is read than shown, so that a secret at the edge is still seen whole. */
const RECORD_BYTES = 64 * 1024;

function allowedFields(censor: Censor, event: ContractEvent): ContractEvent {
  const allowed: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(event)) {
    const treatment = ALLOWLIST.get(field);
    if (!treatment) continue;
    const redacted = (item: unknown): unknown =>
      typeof item === 'string' ? censor.value(item, treatment) : item;
    allowed[field] = Array.isArray(value) ? value.map(redacted) : redacted(value);
  }
  return allowed as ContractEvent;
}

/** The matrix and the graph are drawn from this, so neither can show what was not let in. */
function redactedChain(censor: Censor, chain: ChainDetail): ChainDetail {
  const each = <T extends Omit<Statement, 'rule'>>(claims: readonly T[]): T[] =>
    claims.map((claim) => censor.statement(claim));
  return {
    ...chain,
    findings: each(chain.findings),
    leads: each(chain.leads),
    unsure: each(chain.unsure),
    faults: each(chain.faults),
    events: byStage((stage) =>
      chain.events[stage].map((event) => ({
        ...censor.ref(event),
        event: allowedFields(censor, event.event),
      })),
    ),
  };
}

const shownRecords = ({ events }: ChainDetail): RecordDetail[] =>
  STAGES.flatMap((stage) => events[stage].slice(0, STACKED)).flatMap((event) => [
    event,
    ...event.witnesses.slice(0, STACKED),
    ...event.versions.slice(0, STACKED),
  ]);

async function contentOf(censor: Censor, evidence: Evidence, chain: ChainDetail): Promise<Content[]> {
  const content: Content[] = [];
  for (const record of censor.policy.include.length > 0 ? shownRecords(chain) : []) {
    const { event, stage } = record;
    const add = (
      kind: Extra,
      text: string | null | undefined,
      { file, line }: Pick<Content, 'file' | 'line'> = record,
    ): void => {
      if (!text || !censor.allows(kind)) return;
      content.push({
        kind,
        stage,
        file: censor.file(file),
        line,
        text: clip(censor.value(text, kind), CONTENT_CHARS),
      });
    };
    for (const field of ['text', 'arguments', 'output'] as const)
      add(treatmentOf(field, stage) as Extra, event[field]);
    add('unknown', JSON.stringify(unknownFields(event)));
    for (const ref of censor.allows('records') ? [record, ...record.related.slice(0, STACKED)] : [])
      add('records', await evidence.raw(ref.sourceId, ref, RECORD_BYTES), ref);
  }
  return content;
}

const said = ({ rule, sentence, events }: Statement): Said => ({
  rule,
  sentence,
  evidence: events.map(citation),
});

export async function exhibitOf(
  context: Context,
  evidence: Evidence,
  chain: number,
  detail: ChainDetail,
): Promise<Exhibit> {
  const { censor } = context;
  const shown = redactedChain(censor, detail);
  const { blocked, restsOnAnalyst, missing, counts } = shown;
  return {
    ...actionOf(context, chain),
    blocked,
    restsOnAnalyst,
    missing,
    counts,
    sentence: verdictSentence(shown),
    events: shownRecords(detail).map((record) => citation(censor.ref(record))),
    columns: byStage((stage) =>
      shown.events[stage].slice(0, STACKED).map(({ file, line }) => ({ file, line })),
    ),
    matrix: chainMatrix(shown).map(({ label, cells }) => ({
      label,
      cells: byStage((stage) =>
        (cells[stage] ?? []).map(({ field, state, text, mark, against }) => ({
          field,
          state,
          mark,
          against,
          text: state === 'recorded' ? text : '',
        })),
      ),
    })),
    graph: chainGraph(shown),
    leads: shown.leads.map(said),
    unsure: shown.unsure.map(said),
    faults: shown.faults.map((sign) => said({ ...sign, rule: sign.fault })),
    remarks: chainRemarks(context, chain),
    content: await contentOf(censor, evidence, detail),
  };
}
