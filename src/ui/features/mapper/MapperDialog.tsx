import './mapper.css';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Download, FolderOpen } from 'lucide-react';
import { type ReactNode, useId, useRef, useState } from 'react';
import { type Mapping, mappingText } from '../../../engine/ingest/formats/mapped/schema';
import type { Source } from '../../../engine/model/source';
import { visible } from '../../../engine/model/text';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { download } from '../../widgets/download';
import { Segmented } from '../../widgets/Segmented';
import { MappingForm } from './MappingForm';
import { changeMappings, mapperService } from './mappings';
import { PreviewPane, SampleRows } from './Tables';

interface Props {
  readonly source: Source;
  readonly onClose: () => void;
}

/** Answers that belong to one opening of the dialog. */
const PASSING = { gcTime: 0, placeholderData: keepPreviousData, meta: { showsOwnErrors: true } };
const VIEWS = [
  { value: 'form', label: 'Form' },
  { value: 'file', label: 'File', hint: 'The mapping as JSON, with everything that the form does not offer' },
] as const;

const titleOf = ({ name }: Source): string => `Map the fields of ${visible(name)}`;

function Editor({
  source,
  onClose,
  mapping,
  isInUse,
}: Props & { mapping: Mapping; isInUse: boolean }): ReactNode {
  const opening = useId();
  const picker = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState(mapping);
  /** Set while the mapping is edited as a file. */
  const [typed, setTyped] = useState<string>();
  const text = typed ?? mappingText(draft);

  const preview = useQuery({
    ...PASSING,
    queryKey: [opening, 'preview', text],
    queryFn: () => mapperService.preview(source.id, text),
  });
  const shown = (typed !== undefined && preview.data?.mapping) || draft;
  const layout = { input: shown.input, records: shown.records, line: shown.line };
  const sample = useQuery({
    ...PASSING,
    queryKey: [opening, 'sample', layout],
    queryFn: () => mapperService.sample(source.id, layout),
  }).data;

  const action = useMutation({ mutationFn: (work: () => Promise<unknown>) => work() });
  const toForm = async (text: string): Promise<void> => {
    setDraft(await mapperService.parse(text));
    setTyped(undefined);
  };
  const commit = (text: string | undefined): void =>
    action.mutate(() => changeMappings(text, isInUse ? mapping.name : undefined), { onSuccess: onClose });
  const problem = preview.error ?? action.error;

  const footer = (
    <>
      <input
        ref={picker}
        type="file"
        hidden
        accept=".json"
        aria-label="Mapping file"
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) action.mutate(async () => toForm(await file.text()));
          target.value = '';
        }}
      />
      <Button icon={FolderOpen} onClick={() => picker.current?.click()}>
        Load a mapping
      </Button>
      <Button
        icon={Download}
        disabled={preview.isError}
        onClick={() => download(`${shown.name}.mapping.json`, text, 'application/json')}
      >
        Save as a file
      </Button>
      {isInUse && (
        <Button variant="quiet" onClick={() => commit(undefined)}>
          Remove from the case
        </Button>
      )}
      <span className="grow" />
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="primary"
        disabled={!preview.data?.fits || action.isPending}
        onClick={() => commit(text)}
      >
        {action.isPending ? 'Reading…' : 'Apply to the case'}
      </Button>
    </>
  );
  return (
    <Dialog title={titleOf(source)} width={1400} footer={footer} onClose={onClose}>
      <div className="mapper" onChange={() => action.isError && action.reset()}>
        <section className="stack" aria-label="Mapping">
          <div className="row">
            <h3 className="section-title grow">Mapping</h3>
            <Segmented
              label="Edit as"
              options={VIEWS}
              value={typed === undefined ? 'form' : 'file'}
              onChange={(view) => (view === 'file' ? setTyped(text) : action.mutate(() => toForm(text)))}
            />
          </div>
          {typed === undefined ? (
            sample && <MappingForm mapping={draft} sample={sample} onChange={setDraft} />
          ) : (
            <textarea
              className="mono grow"
              aria-label="Mapping as JSON"
              spellCheck={false}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          )}
        </section>
        <div className="stack">
          {sample && <SampleRows sample={sample} />}
          <PreviewPane preview={preview.data} problem={problem?.message} />
        </div>
      </div>
    </Dialog>
  );
}

/** Sample rows, a mapping to edit, and what it makes of them. */
export default function MapperDialog({ source, onClose }: Props): ReactNode {
  const { data, error } = useQuery({
    ...PASSING,
    queryKey: [useId()],
    queryFn: () => mapperService.start(source.id),
  });
  if (!error) return data && <Editor source={source} onClose={onClose} {...data} />;
  return (
    <Dialog title={titleOf(source)} onClose={onClose}>
      <p className="callout unverifiable">This file cannot be mapped: {visible(error.message)}.</p>
    </Dialog>
  );
}
