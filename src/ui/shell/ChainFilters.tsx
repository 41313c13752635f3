import { Lightbulb, ListFilter, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FAULT_INFO } from '../../engine/checks/fault-info';
import { clip, formatCount, visible } from '../../engine/model/text';
import { FAULTS, STAGES, VERDICTS } from '../../engine/model/words';
import type { ChainFilter } from '../../engine/views/filter';
import type { Summary } from '../../engine/views/summary';
import { useCaseQuery } from '../queries/case';
import { chainService } from '../queries/services';
import { setFilter, useView } from '../state/view';
import { Button } from '../widgets/Button';
import { VERDICT_WORDS, VerdictIcon } from '../widgets/VerdictBadge';
import { FILTER_INPUT } from './commands';

type Facet = 'rule' | 'stage' | 'fault' | 'component';

function FacetSelect({
  facet,
  options,
}: {
  facet: Facet;
  options: readonly (readonly [string, string])[];
}): ReactNode {
  const value = useView((view) => view.filter[facet]) ?? '';
  return (
    <select
      aria-label={`Filter by ${facet}`}
      value={value}
      onChange={({ target }) => setFilter({ [facet]: target.value || undefined })}
    >
      <option value="">Any {facet}</option>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

function Facets({ summary }: { summary: Summary }): ReactNode {
  const components = useCaseQuery(['components'], (profile) => chainService.components(profile)).data ?? [];
  const isAmongGaps = useView((view) => view.filter.verdict === 'unverifiable');
  const rules = summary.rules
    .map(
      ({ id, answers, leads }) =>
        [id, (isAmongGaps ? answers.cannot_tell : answers.violated) || leads] as const,
    )
    .filter(([, count]) => count > 0);
  const faults = FAULTS.filter((fault) => summary.faults[fault] > 0);
  return (
    <div className="facets">
      <FacetSelect facet="rule" options={rules.map(([id, count]) => [id, `${id} (${formatCount(count)})`])} />
      <FacetSelect facet="stage" options={STAGES.map((stage) => [stage, `Wrong or missing at ${stage}`])} />
      <FacetSelect
        facet="fault"
        options={faults.map((fault) => [
          fault,
          `${fault} ${FAULT_INFO[fault].title} (${formatCount(summary.faults[fault])})`,
        ])}
      />
      <FacetSelect facet="component" options={components.map((name) => [name, visible(clip(name, 60))])} />
    </div>
  );
}

const clock = (ms: number): string => new Date(ms).toISOString().slice(11, 19);

function chips({
  rule,
  stage,
  fault,
  component,
  pivot,
  range,
  picked,
}: ChainFilter): [keyof ChainFilter, string][] {
  const all: [keyof ChainFilter, string | undefined][] = [
    ['rule', rule],
    ['stage', stage && `at ${stage}`],
    ['fault', fault && `fault ${fault}`],
    ['component', component],
    ['pivot', pivot && `${pivot.field} = ${pivot.value}`],
    ['range', range && `${clock(range[0])} to ${clock(range[1])} UTC`],
    ['picked', picked?.label],
  ];
  return all.flatMap(([part, label]) => (label === undefined ? [] : [[part, visible(clip(label, 200))]]));
}

export function ChainFilters({ summary }: { summary: Summary }): ReactNode {
  const filter = useView((view) => view.filter);
  const [showsFacets, setShowsFacets] = useState(false);
  return (
    <section className="chain-filters" aria-label="Filters">
      <div className="verdict-filters">
        {VERDICTS.toReversed().map((verdict) => (
          <button
            type="button"
            key={verdict}
            className={verdict}
            aria-pressed={filter.verdict === verdict}
            onClick={() => setFilter({ verdict: filter.verdict === verdict ? undefined : verdict })}
          >
            <span className="row">
              <VerdictIcon verdict={verdict} />
              <strong>{formatCount(summary[verdict])}</strong>
            </span>
            {VERDICT_WORDS[verdict]}
          </button>
        ))}
      </div>
      <div className="row filter-line">
        <input
          id={FILTER_INPUT}
          className="grow"
          type="search"
          aria-label="Filter by text"
          placeholder="Filter chains"
          value={filter.text ?? ''}
          onChange={({ target }) => setFilter({ text: target.value || undefined })}
          onKeyDown={({ key, currentTarget }) =>
            (key === 'Escape' || key === 'Enter') && currentTarget.blur()
          }
        />
        {(summary.withLeads > 0 || filter.withLeads) && (
          <Button
            icon={Lightbulb}
            variant="quiet"
            label={`Only the ${formatCount(summary.withLeads)} with leads`}
            aria-pressed={filter.withLeads === true}
            onClick={() => setFilter({ withLeads: filter.withLeads ? undefined : true })}
          >
            {formatCount(summary.withLeads)}
          </Button>
        )}
        <Button
          icon={ListFilter}
          variant="quiet"
          label="More filters"
          aria-pressed={showsFacets}
          onClick={() => setShowsFacets(!showsFacets)}
        />
      </div>
      {showsFacets && <Facets summary={summary} />}
      <div className="chips">
        {chips(filter).map(([part, label]) => (
          <button
            type="button"
            key={part}
            className="tag accent"
            title={`Remove the filter: ${label}`}
            onClick={() => setFilter({ [part]: undefined })}
          >
            <span className="truncate">{label}</span>
            <X aria-label="remove" />
          </button>
        ))}
      </div>
    </section>
  );
}
