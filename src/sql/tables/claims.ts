import type { Analysis } from '../../engine/checks/analysis';
import { HAS_LEAD } from '../../engine/checks/judge';
import {
  chainClaims,
  type EventRef,
  eventRef,
  type Finding,
  type Statement,
} from '../../engine/views/claims';
import { type Columns, SqlTable } from '../table';
import { numberOf, textOf } from './rows';

/** Sentences are slow to make, so these chunks are short. */
const CHUNK_ROWS = 2048;

interface Row<S> {
  readonly chainId: string;
  readonly said: S;
  /** For a mismatch, the event with the actual value. */
  readonly event: EventRef;
}

function* chunks<S extends Statement>(
  analysis: Analysis,
  statements: (chain: number) => readonly S[],
): Generator<Row<S>[]> {
  let rows: Row<S>[] = [];
  for (const chain of analysis.ordered()) {
    for (const said of statements(chain)) {
      const event = said.events.at(-1) ?? eventRef(analysis, analysis.chains.anchor(chain));
      rows.push({ chainId: analysis.chainId(chain), said, event });
    }
    if (rows.length < CHUNK_ROWS) continue;
    yield rows;
    rows = [];
  }
  if (rows.length > 0) yield rows;
}

const SHARED: Columns<readonly Row<Statement>[]> = {
  chain_id: [textOf(({ chainId }) => chainId), 'The chain.'],
  rule: [textOf(({ said }) => said.rule), "The rule's id."],
  sentence: [textOf(({ said }) => said.sentence), 'What the rule says.'],
  field: [textOf(({ said }) => said.field), 'The field that differs.'],
  expected: [textOf(({ said }) => said.expected), 'The value that it should have.'],
  actual: [textOf(({ said }) => said.actual), 'The value that it has.'],
  event_id: [textOf(({ event }) => event.eventId), 'The event that has it.'],
  file: [textOf(({ event }) => event.file), 'Of that event.'],
  line: [numberOf(({ event }) => event.line), 'Of that event.'],
};

export function findingsTable(analysis: Analysis): SqlTable<readonly Row<Finding>[]> {
  const findings = (chain: number): readonly Finding[] =>
    analysis.verdict(chain) === 'violated' ? chainClaims(analysis, chain, ['finding']).findings : [];
  return new SqlTable<readonly Row<Finding>[]>(
    'findings',
    'One row for each violation.',
    {
      ...SHARED,
      stage: [textOf(({ said }) => said.stage), 'Where the chain went wrong.'],
      finding_id: [textOf(({ said }) => said.id), 'The same under every profile.'],
    },
    () => chunks(analysis, findings),
  );
}

export function leadsTable(analysis: Analysis): SqlTable<readonly Row<Statement>[]> {
  const leads = (chain: number): readonly Statement[] =>
    analysis.judgement.flags[chain] & HAS_LEAD ? chainClaims(analysis, chain, ['lead']).leads : [];
  return new SqlTable('leads', 'Patterns worth a look, which prove nothing.', SHARED, () =>
    chunks(analysis, leads),
  );
}
