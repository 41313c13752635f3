import './report.css';
import { Download, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Casework } from '../../../engine/case/casework';
import { EXTRA_NAMES, EXTRAS } from '../../../engine/model/extras';
import { REPORT_FORMATS, type ReportFormat } from '../../../engine/report/formats';
import { useCaseQuery, useSelectedChain } from '../../queries/case';
import { useCasework } from '../../state/casework';
import { Button } from '../../widgets/Button';
import { Chooser } from './Chooser';
import { editDraft, exportReport, reportService, serialOf, setPseudonyms, useSettled } from './draft';

function Contents({ work }: { work: Casework }): ReactNode {
  const { findings, chains } = work.report;
  const selected = useSelectedChain();
  const { data } = useCaseQuery(
    ['report choices', ...[work.annotations, findings, chains].map((part) => part && serialOf(part))],
    (profile) => reportService.choices(profile, work),
  );
  if (!data) return null;
  const picked = chains ?? data.chains.filter(({ isChosen }) => isChosen).map(({ id }) => id);
  const isShown = [...data.findings, ...data.chains].some(
    ({ chainId, isChosen }) => isChosen && chainId === selected?.id,
  );
  return (
    <>
      <Chooser
        title="Findings"
        choices={data.findings}
        drafted={findings}
        onChange={(findings) => editDraft("change the report's findings", { findings })}
        empty="No violation was found."
      />
      <Chooser
        title="Other chains"
        prefix="C"
        choices={data.chains}
        drafted={chains}
        onChange={(chains) => editDraft("change the report's chains", { chains })}
        empty="Chains with a star, a note or a lead come here."
      >
        {selected && !isShown && (
          <Button
            icon={Plus}
            onClick={() => editDraft('add a chain to the report', { chains: [...picked, selected.id] })}
          >
            Add the selected chain
          </Button>
        )}
      </Chooser>
    </>
  );
}

function Disclosure({ work }: { work: Casework }): ReactNode {
  const { include = [], pseudonyms = false } = work.report;
  return (
    <section className="report-part" aria-label="Log content">
      <h3 className="section-title">Also include</h3>
      <div className="report-extras">
        {EXTRAS.map((extra) => (
          <label key={extra}>
            <input
              type="checkbox"
              checked={include.includes(extra)}
              onChange={({ target }) =>
                editDraft('change what the report includes', {
                  include: EXTRAS.filter((other) =>
                    other === extra ? target.checked : include.includes(other),
                  ),
                })
              }
            />
            <span>{EXTRA_NAMES[extra]}</span>
          </label>
        ))}
      </div>
      <label>
        <input
          type="checkbox"
          checked={pseudonyms}
          onChange={({ target }) => setPseudonyms(target.checked)}
        />
        <span>Replace names with pseudonyms</span>
      </label>
      {include.length > 0 ? (
        <p className="callout unverifiable">
          {include.includes('records') && 'A raw record holds every field. '}
          Known forms of credential are masked, but other private text is not. Read the preview before you
          share it.
        </p>
      ) : (
        <p className="muted">Known forms of credential are always masked.</p>
      )}
    </section>
  );
}

function Preview({ work }: { work: Casework }): ReactNode {
  const settled = useSettled(work);
  const { data, isFetching } = useCaseQuery(['report preview', serialOf(settled)], async (profile) => ({
    html: await (await reportService.file(profile, settled, 'html')).text(),
  }));
  const [loaded, setLoaded] = useState<typeof data>();
  const isBehind = isFetching || settled !== work || loaded !== data;
  return (
    <section className="report-preview" aria-label="Preview" aria-busy={isBehind}>
      <div className="toolbar">
        <span className="grow truncate muted">{isBehind ? 'Updating…' : 'Exact preview'}</span>
        {Object.entries(REPORT_FORMATS).map(([format, { label, about }]) => (
          <Button
            key={format}
            icon={format === 'html' ? Download : undefined}
            variant={format === 'html' ? 'primary' : 'plain'}
            aria-label={`Export ${label}`}
            title={about}
            onClick={() => exportReport(format as ReportFormat)}
          >
            {format === 'html' ? 'Export HTML' : label}
          </Button>
        ))}
      </div>
      <div className="report-frames">
        {/* A new frame loads under the old one, so nothing flashes and the browser's history gains no step. */}
        {[...new Set([loaded, data])].map(
          (page, index) =>
            page && (
              <iframe
                key={serialOf(page)}
                title={page === (loaded ?? data) ? 'Report preview' : 'Next preview'}
                className={loaded && index > 0 ? 'loading' : undefined}
                sandbox=""
                srcDoc={page.html}
                onLoad={() => setLoaded(page)}
              />
            ),
        )}
      </div>
    </section>
  );
}

export default function ReportTab(): ReactNode {
  const work = useCasework((state) => state.work);
  return (
    <div className="report-tab">
      <div className="report-form">
        <label className="report-part">
          <span className="section-title">Summary</span>
          <textarea
            rows={5}
            placeholder="What happened, what it touched, and what should be done."
            value={work.report.summary ?? ''}
            onChange={({ target }) => editDraft('write the summary', { summary: target.value }, true)}
          />
        </label>
        <Disclosure work={work} />
        <Contents work={work} />
      </div>
      <Preview work={work} />
    </div>
  );
}
