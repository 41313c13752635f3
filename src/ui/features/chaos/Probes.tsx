import './chaos.css';
import type { ReactNode } from 'react';
import {
  isProbeNotice,
  ourResult,
  type ProbeNotice,
  resultText,
} from '../../../engine/ingest/formats/agents/chaos/probe-notice';
import { ensure } from '../../../engine/model/arrays';
import type { Source } from '../../../engine/model/source';
import { counted } from '../../../engine/model/text';
import type { Verdict } from '../../../engine/model/words';
import { useSummary } from '../../queries/case';
import { LogText } from '../../widgets/LogText';
import { SourceLink } from '../../widgets/SourceLink';
import { VerdictIcon } from '../../widgets/VerdictBadge';

function Result({ look, text, detail }: { look: Verdict; text: string; detail: string }): ReactNode {
  return (
    <>
      <span className={`tag ${look}`}>
        <VerdictIcon verdict={look} />
        {text}
      </span>{' '}
      <LogText text={detail} />
    </>
  );
}

function ProbeRow({
  notice: { probe, counts, at },
  source,
}: {
  notice: ProbeNotice;
  source: Source;
}): ReactNode {
  const { stored, storedFailed, evaluated, failed, empty, disagreed } = counts;
  return (
    <tr>
      <td>
        <span className="mono">
          <LogText text={probe.name} />
        </span>
        {probe.phase === 'baseline' && <span className="muted"> baseline</span>}
      </td>
      <td>
        {stored === 0 ? (
          <span className="muted">not stored</span>
        ) : (
          <Result
            look={storedFailed > 0 ? 'violated' : 'verified'}
            text={resultText(storedFailed, stored)}
            detail={probe.storedDetail}
          />
        )}
      </td>
      <td>
        <Result
          look={failed > 0 ? 'violated' : empty === evaluated ? 'unverifiable' : 'verified'}
          text={ourResult(counts)}
          detail={probe.detail}
        />
        {disagreed > 0 && <strong> Differs from the stored result in {counted(disagreed, 'run')}.</strong>}
      </td>
      <td>{at && <SourceLink to={{ sourceId: source.id, file: source.name, ...at }} />}</td>
    </tr>
  );
}

function Experiment({ notices, source }: { notices: readonly ProbeNotice[]; source: Source }): ReactNode {
  const { experiment = source.name, verdict } = notices[0].probe;
  const evaluated = notices.filter(({ counts }) => counts.evaluated > counts.empty);
  const failed = evaluated.filter(({ counts }) => counts.failed > 0);
  return (
    <tbody>
      <tr>
        <th scope="rowgroup">
          <LogText text={experiment} />
        </th>
        <td>{verdict && <LogText text={verdict} />}</td>
        <td colSpan={2}>
          {evaluated.length > 0
            ? `${failed.length} of ${counted(evaluated.length, 'probe')} failed`
            : 'no probe could be tested'}
        </td>
      </tr>
      {notices.map((notice) => (
        <ProbeRow key={`${notice.probe.phase} ${notice.probe.name}`} notice={notice} source={source} />
      ))}
    </tbody>
  );
}

/** The probe results that Agentic Chaos stored, beside those worked out from the events without their fault labels. */
export default function Probes(): ReactNode {
  const experiments = (useSummary()?.sources ?? []).flatMap((source) => {
    const groups = new Map<string | undefined, ProbeNotice[]>();
    for (const notice of source.notices.filter(isProbeNotice))
      ensure(groups, notice.probe.experiment, () => []).push(notice);
    return [...groups].map(([name, notices]) => (
      <Experiment key={`${source.id} ${name}`} notices={notices} source={source} />
    ));
  });
  return (
    <div className="scroll">
      <table className="table probes" aria-label="Agentic Chaos probes">
        <thead>
          <tr>
            <th>Experiment and probe</th>
            <th>Stored in the file</th>
            <th>Worked out from the events</th>
            <th>Source</th>
          </tr>
        </thead>
        {experiments}
      </table>
    </div>
  );
}
