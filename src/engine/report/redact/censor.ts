import type { Analysis } from '../../checks/analysis';
import { credentialReads } from '../../checks/rules/ordinary/credential-sent';
import { noRows, once, remembered } from '../../model/arrays';
import { type Column, FIELDS, isField } from '../../model/contract';
import { credentialsIn, isNamedCredential } from '../../model/credentials';
import { EXTRAS } from '../../model/extras';
import { asObject, tryParseJson } from '../../model/json';
import { clip } from '../../model/text';
import { ARGS_DIGEST_PREFIX, NONE } from '../../model/words';
import type { EventRef, Finding, Statement } from '../../views/claims';
import { type ChainLabel, chainLabel } from '../../views/labels';
import { ALLOWLIST, type Treatment, treatmentOf } from './allowlist';
import { type Quotable, redactQuoted, redactSentence } from './quotes';
import { isExtra, type Policy, Redactor } from './redactor';

/** Where a secret stands beside what gives it away. */
const TELLING: readonly Column[] = ['target', 'arguments', 'output', 'text', 'extra'];
const MOST_NAMESAKES = 1000;
const LABEL_CHARS = 300;

const readsOf = remembered(credentialReads);

/** Redacts what an analysis says. It can look up the events behind a sentence, and so tell what each quotation is. */
export class Censor extends Redactor {
  private readonly studied = new Set<number>();
  private readonly columns: readonly Column[];

  /** Lists of the rows that share an event id. */
  private readonly namesakes = once(() => {
    const { recorded } = this.analysis;
    const ids = recorded.column('event_id');
    const [first, next] = [noRows(recorded.strings.size + 1), noRows(recorded.size)];
    for (let row = recorded.size - 1; row >= 0; row--) {
      next[row] = first[ids[row]];
      first[ids[row]] = row;
    }
    return { first, next };
  });

  constructor(
    private readonly analysis: Analysis,
    policy: Policy,
  ) {
    super(policy);
    this.columns = analysis.merged
      .usedColumns()
      .filter((column) => TELLING.includes(column) || ALLOWLIST.has(column));
    // What an agent read from a credential store may turn up bare in any later call.
    for (const row of readsOf(analysis.merged)) {
      this.study(row);
      const output = analysis.merged.text('output', row)?.trim() ?? '';
      if (/^[^\s{["]{12,}$/.test(output) && credentialsIn(output).length === 0) this.learnSecret(output);
    }
  }

  /** Learns the secrets and names of an event, the fields that stay out included. */
  study(row: number): void {
    if (row === NONE || this.studied.has(row)) return;
    this.studied.add(row);
    for (const { text, treatment } of this.valuesOf(row, this.hasPseudonyms ? this.columns : TELLING)) {
      if (!this.learn(text, treatment) || (treatment !== 'target' && treatment !== 'arguments')) continue;
      // With the rest of a command in view, guesses at its password could be tried against a digest with no key.
      const digest = this.analysis.merged.text('args_digest', row);
      if (digest?.startsWith(ARGS_DIGEST_PREFIX)) this.learnSecret(digest);
    }
  }

  studyCited(events: readonly EventRef[]): void {
    for (const event of events) this.study(this.rowOf(event));
  }

  file(name: string): string {
    return this.value(name, 'file');
  }

  ref<T extends EventRef>(event: T): T {
    return { ...event, eventId: this.value(event.eventId, 'id'), file: this.file(event.file) };
  }

  statement<T extends Omit<Statement, 'rule'>>(statement: T): T {
    const { sentence, events, field, expected, actual } = statement;
    this.studyCited(events);
    const rows = events.map((event) => this.rowOf(event)).filter((row) => row !== NONE);
    const own = this.treatmentOfClaim(field, rows, events);
    const compared = [expected, actual].flatMap((text) => (text && own ? { text, treatment: own } : []));
    for (const text of [expected, actual].filter((text) => text !== undefined)) {
      this.learn(text, own);
      if (field && isNamedCredential(field, text)) this.learnSecret(text, true);
    }
    const named = field && !isField(field) ? [{ text: field, treatment: 'plain' as const }] : [];
    const sources = [...named, ...rows.flatMap((row) => this.valuesOf(row, this.columns)), ...compared];
    // A quotation that is in no field may be a selection from a list, or an excerpt from beyond what was kept.
    const untraced = field === 'capabilities' || (own && isExtra(own)) ? own : undefined;
    const redacted = (text: string): string => redactQuoted(this, text, sources, own);
    return {
      ...statement,
      sentence: redactSentence(this, sentence, sources, untraced),
      events: events.map((event) => this.ref(event)),
      related: undefined,
      ...(field && !isField(field) && { field: this.prose(field) }),
      ...(expected && { expected: redacted(expected) }),
      ...(actual && { actual: redacted(actual) }),
    };
  }

  /** Its id ends in the name of its field, which may come from a log. */
  finding(finding: Finding): Finding {
    const shown = this.statement(finding);
    const { id, field } = finding;
    return field && shown.field !== field
      ? { ...shown, id: id.replace(field, () => shown.field ?? '') }
      : shown;
  }

  /** A chain's label, redacted before it is shortened. */
  label(chain: number): ChainLabel {
    const { merged, chains } = this.analysis;
    const field = (name: Column): string | undefined => {
      const text = merged.text(name, chains.anchor(chain));
      return text && clip(this.value(text, treatmentOf(name)), LABEL_CHARS);
    };
    const fallback = (): string =>
      this.hasPseudonyms
        ? `${merged.stage(chains.anchor(chain))} ${field('event_id')}`
        : this.prose(chainLabel(this.analysis, chain).operation);
    return {
      operation: field('operation') ?? fallback(),
      target: field('target'),
      principal: field('principal'),
    };
  }

  title(chain: number): string {
    const { operation, target } = this.label(chain);
    return target ? `${operation} → ${target}` : operation;
  }

  /** Nothing if the claim is about a part of a protocol, which is no field of an event. */
  private treatmentOfClaim(
    field: string | undefined,
    rows: readonly number[],
    events: readonly EventRef[],
  ): Treatment | undefined {
    if (field === undefined) return undefined;
    if (isField(field)) return treatmentOf(field, events.at(-1)?.stage);
    if (rows.some((row) => Object.hasOwn(this.analysis.merged.event(row), field))) return 'unknown';
    // A finding about a payment says nothing without the two amounts.
    return field === 'amount' ? 'plain' : undefined;
  }

  private valuesOf(row: number, columns: readonly Column[]): Quotable[] {
    const { merged } = this.analysis;
    const values: Quotable[] = [];
    for (const column of columns) {
      const text = merged.text(column, row);
      if (!text) continue;
      const treatment = treatmentOf(column, merged.stage(row));
      const isList = column !== 'extra' && FIELDS[column].kind === 'list';
      for (const item of isList ? merged.list(column, row) : [text]) values.push({ text: item, treatment });
      // What a model asked for before a gate rewrote it is quoted by a lead, and kept only here.
      const isRewritten = column === 'extra' && text.includes('"proposed_arguments"');
      const proposed = isRewritten && asObject(asObject(tryParseJson(text)).details).proposed_arguments;
      if (typeof proposed === 'string') values.push({ text: proposed, treatment: 'arguments' });
    }
    return values;
  }

  private rowOf({ eventId, sourceId, offset }: EventRef): number {
    const { recorded } = this.analysis;
    const { first, next } = this.namesakes();
    let row = first[recorded.strings.find(eventId)] ?? NONE;
    for (let step = 0; row !== NONE && step < MOST_NAMESAKES; step++, row = next[row])
      if (recorded.rows.offset[row] === offset && recorded.source(row).id === sourceId) return row;
    return NONE;
  }
}

/** For `check`, whose readers compare values: credentials are masked, and all else stays byte for byte. */
export function credentialCensor(analysis: Analysis): Censor {
  return new Censor(analysis, { include: EXTRAS });
}
