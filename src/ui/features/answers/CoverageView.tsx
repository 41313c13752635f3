import './answers.css';
import type { ReactNode } from 'react';
import { formatCount, visible } from '../../../engine/model/text';
import { STAGES } from '../../../engine/model/words';
import type { Coverage } from '../../../engine/views/answers/coverage';
import type { RuleTally } from '../../../engine/views/summary';
import { useCaseQuery } from '../../queries/case';
import { chainService } from '../../queries/services';
import { answerService } from './ask';
import { Gaps, ProfileSentence } from './Proof';

const SUPPLY = { all: '● all', part: '◐ part', none: '○ none' };
const PROFILE_FIELDS = {
  p1: 'P1: a trace id on every event',
  p2: 'P2: stated links',
  p3: 'P3: every receipt and bound value',
};

function CoverageTable({
  sources,
  rules,
}: {
  sources: Coverage['sources'];
  rules: readonly RuleTally[];
}): ReactNode {
  return (
    <table className="table answer-table coverage" aria-label="Sources against stages and rules">
      <thead>
        <tr>
          <th>Stage or rule</th>
          {sources.map(({ name }) => (
            <th key={name} className="truncate" title={visible(name)}>
              {visible(name.slice(name.lastIndexOf('/') + 1))}
            </th>
          ))}
          <th className="number">Answered</th>
          <th className="number">Cannot tell</th>
        </tr>
      </thead>
      <tbody>
        {STAGES.map((stage) => (
          <tr key={stage}>
            <th scope="row">{stage}</th>
            {sources.map(({ name, stages }) => (
              <td key={name} className={stages[stage] ? undefined : 'muted'}>
                {stages[stage] ? `● ${formatCount(stages[stage])}` : SUPPLY.none}
              </td>
            ))}
            <td className="number" />
            <td className="number" />
          </tr>
        ))}
        {rules.map(({ id, when, answers }) => (
          <tr key={id}>
            <th scope="row" className="mono" title={`Violated when ${when}.`}>
              {id}
            </th>
            {sources.map(({ name, rules }) => (
              <td key={name} className={rules[id] === 'none' ? 'muted' : undefined}>
                {SUPPLY[rules[id]]}
              </td>
            ))}
            <td className="number">{formatCount(answers.holds + answers.violated)}</td>
            <td className="number">{formatCount(answers.cannot_tell)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Sources against stages and rules, and the log or field to collect next. */
export default function CoverageView(): ReactNode {
  const coverage = useCaseQuery(['coverage'], () => answerService.coverage()).data;
  const summary = useCaseQuery(['auto summary'], () => chainService.summary('auto')).data;
  if (!coverage || !summary) return null;
  const rules = summary.rules.filter(
    ({ kind, inEveryProfile, answers }) =>
      kind === 'rule' && (inEveryProfile || answers.does_not_apply < summary.chains),
  );
  const formats = new Map(coverage.sources.map(({ format }) => [format.id, format]));
  return (
    <div className="scroll">
      <div className={coverage.sources.length > 1 ? 'answers wide' : 'answers'}>
        <section className="stack" aria-label="Coverage">
          <h2>What can this evidence prove?</h2>
          <ProfileSentence coverage={coverage} />
          <ul className="answer-list muted">
            {coverage.chains > 0 &&
              (['p1', 'p2', 'p3'] as const).map((name) => (
                <li key={name}>
                  {PROFILE_FIELDS[name]}, in {formatCount(coverage.supported[name])} of{' '}
                  {formatCount(coverage.chains)} chains
                </li>
              ))}
          </ul>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
          <div className="coverage-scroll" tabIndex={0}>
            <CoverageTable sources={coverage.sources} rules={rules} />
          </div>
        </section>
        <div className="stack answer-column">
          <section className="stack" aria-label="Collect next">
            <h2>Collect next</h2>
            <Gaps coverage={coverage} />
          </section>
          {[...formats.values()].map(({ id, title, proves, cannotProve }) => (
            <section key={id} aria-label={title}>
              <h3>{title}</h3>
              <p>
                <span className="muted">Can show:</span> {proves}
              </p>
              <p>
                <span className="muted">Cannot show:</span> {cannotProve}
              </p>
            </section>
          ))}
        </div>
      </div>
    </div>
  );
}
