import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EventRule, Mapping } from '../../../engine/ingest/formats/mapped/schema';
import { STAGES } from '../../../engine/model/words';
import { Button } from '../../widgets/Button';
import { Chips, type Editing, Labelled } from './controls';
import { EventForm, restaged, WhereLine } from './EventForm';
import { ZoneInput } from './ZoneInput';

const INPUTS = { csv: 'CSV or TSV', json: 'JSON', text: 'Lines of text' };
const VOCABULARIES = {
  mapped: 'Compare with receipts and agent logs',
  agent: 'Compare as another record of a tool call',
  own: "Do not compare: the names are the log's own",
};

const optionsOf = (titles: object): ReactNode =>
  Object.entries(titles).map(([value, title]) => (
    <option key={value} value={value}>
      {title}
    </option>
  ));

export function MappingForm({
  mapping,
  sample,
  onChange,
}: { mapping: Mapping } & Editing<Mapping>): ReactNode {
  const { name, input, records, line, requires, where, time, vocabulary, events } = mapping;
  const set = (changes: Partial<Mapping>): void => onChange({ ...mapping, ...changes });
  const setInput = (input: Mapping['input']): void =>
    set({ input, records: undefined, line: input === 'text' ? '{message}' : undefined });
  const addEvent = (): void => {
    const stage =
      STAGES.toReversed().find(
        (stage) => stage !== 'effect' && events.every((event) => event.stage !== stage),
      ) ?? 'effect';
    const last: EventRule = events.at(-1) ?? { stage, fields: {} };
    set({ events: [...events, restaged({ ...last, details: undefined }, stage)] });
  };
  return (
    <div className="scroll stack mapper-form">
      <Labelled label="Name">
        {(id) => (
          <input
            id={id}
            className="grow"
            value={name}
            onChange={({ target }) => set({ name: target.value })}
          />
        )}
      </Labelled>
      <Labelled label="Read as">
        {(id) => (
          <>
            <select
              id={id}
              value={input}
              onChange={({ target }) => setInput(target.value as Mapping['input'])}
            >
              {optionsOf(INPUTS)}
            </select>
            {input === 'json' && (
              <input
                className="grow"
                aria-label="Path to nested records"
                placeholder="Path to nested records"
                value={records ?? ''}
                onChange={({ target }) => set({ records: target.value || undefined })}
              />
            )}
            {input === 'text' && (
              <input
                className="grow mono"
                aria-label="Line template"
                value={line}
                onChange={({ target }) => set({ line: target.value })}
              />
            )}
          </>
        )}
      </Labelled>
      <Labelled label="Recognised by" hint="The mapping reads every file that has all of these">
        {(id) => (
          <Chips
            id={id}
            adding="Add…"
            chosen={requires}
            offered={sample.columns}
            onChange={(requires) => set({ requires })}
          />
        )}
      </Labelled>
      {where && <WhereLine where={where} sample={sample} onChange={(where) => set({ where })} />}
      <Labelled label="Time zone" hint="For times that name none">
        {(id) => (
          <ZoneInput
            id={id}
            className="grow"
            value={time?.zone ?? ''}
            onChange={({ target }) => set({ time: { ...time, zone: target.value || undefined } })}
          />
        )}
      </Labelled>
      <Labelled label="Date format" hint="Needed only where the day and the month could be confused">
        {(id) => (
          <input
            id={id}
            className="grow"
            placeholder="Automatic, or such as dd/MM/yyyy HH:mm:ss"
            value={time?.format ?? ''}
            onChange={({ target }) => set({ time: { ...time, format: target.value || undefined } })}
          />
        )}
      </Labelled>
      <Labelled label="Values" hint="A value that is compared and differs is a violation">
        {(id) => (
          <select
            id={id}
            className="grow"
            value={vocabulary ?? 'mapped'}
            onChange={({ target }) => set({ vocabulary: target.value as Mapping['vocabulary'] })}
          >
            {optionsOf(VOCABULARIES)}
          </select>
        )}
      </Labelled>
      {events.map((event, index) => (
        <EventForm
          // biome-ignore lint/suspicious/noArrayIndexKey: an event rule has no identity but its place.
          key={index}
          number={index + 1}
          event={event}
          sample={sample}
          onChange={(next) => set({ events: next ? events.with(index, next) : events.toSpliced(index, 1) })}
        />
      ))}
      <div>
        <Button icon={Plus} onClick={addEvent}>
          Add an event
        </Button>
      </div>
    </div>
  );
}
