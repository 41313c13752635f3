import type { ReactNode } from 'react';
import { FAULT_INFO } from '../../../engine/checks/fault-info';
import type { Answer } from '../../../engine/model/words';
import type { ChainDetail, EventDetail } from '../../../engine/views/chain';
import { LogText } from '../../widgets/LogText';
import { SourceLink, SourceLinks } from '../../widgets/SourceLink';
import { Slot } from '../Slot';
import { Claim } from './Claim';
import { FindingClaim } from './Headline';

const ANSWER_TAGS: Record<Answer, [string, string]> = {
  violated: ['violated', '✕ violated'],
  cannot_tell: ['unverifiable', '? cannot tell'],
  holds: ['verified', '✓ holds'],
  does_not_apply: ['', 'does not apply'],
};

function Group({ title, children }: { title: string; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <section className="stack" aria-label={title}>
      <h3 className="section-title">{title}</h3>
      {children}
    </section>
  );
}

function callTexts(tool: EventDetail): ReactNode[] {
  const texts = { arguments: tool, output: tool.related[0] ?? tool };
  return (['arguments', 'output'] as const)
    .filter((field) => tool.event[field])
    .map((field) => (
      <div key={field} className="call-text">
        <span className="muted">{field === 'output' ? 'Result' : 'Arguments'}</span>
        <pre>
          <LogText text={tool.event[field]?.replace(/\s+/g, ' ') ?? ''} most={420} />
        </pre>
        <SourceLink to={texts[field]} />
      </div>
    ));
}

function Answers({ chain }: { chain: ChainDetail }): ReactNode {
  const answers = Object.entries(chain.answers).filter(([, answer]) => answer !== 'does_not_apply');
  return (
    <section className="stack" aria-label="Rules">
      <h3 className="section-title">Rules</h3>
      <ul className="rule-answers">
        {answers.map(([rule, answer]) => {
          const reasons = chain.unsure.filter((reason) => reason.rule === rule && answer === 'cannot_tell');
          return (
            <li key={rule}>
              <span className="mono">{rule}</span>
              <span className={`tag ${ANSWER_TAGS[answer][0]}`}>{ANSWER_TAGS[answer][1]}</span>
              <span className="muted">
                {reasons.map(({ sentence }) => sentence).join(' ')}{' '}
                <SourceLinks to={reasons.flatMap(({ events }) => events)} />
              </span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** What the headline leaves out. Telemetry faults and leads stand apart from violations. */
export function ChainNotes({ chain }: { chain: ChainDetail }): ReactNode {
  return (
    <div className="stack pad chain-notes">
      <Group title="Further findings">
        {chain.findings.slice(1).map((finding) => (
          <FindingClaim key={finding.id} chain={chain} finding={finding} />
        ))}
      </Group>
      <Group title="Telemetry faults">
        {chain.faults.map(({ fault, sentence, events }) => (
          <p key={fault} className="callout fault">
            <strong>
              {fault} {FAULT_INFO[fault].title}.
            </strong>{' '}
            {sentence} <SourceLinks to={events} />
          </p>
        ))}
      </Group>
      <Group title="Leads, which prove nothing">
        {chain.leads.slice(chain.findings.length > 0 ? 0 : 1).map((lead) => (
          <Claim key={lead.rule + lead.sentence} claim={lead} tone="lead" />
        ))}
      </Group>
      <Group title="The call, by its own account">{chain.events.tool.slice(0, 1).flatMap(callTexts)}</Group>
      <Slot name="chainSection" chain={chain} />
      <Answers chain={chain} />
    </div>
  );
}
