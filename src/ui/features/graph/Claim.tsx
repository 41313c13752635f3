import type { ReactNode } from 'react';
import type { Statement } from '../../../engine/views/claims';
import { useRule } from '../../queries/case';
import { LogText } from '../../widgets/LogText';
import { SourceLinks } from '../../widgets/SourceLink';

interface Props {
  readonly claim: Statement;
  readonly tone: 'violated' | 'lead';
  /** Set if the matrix does not show the two values. */
  readonly showsValues?: boolean;
  readonly children?: ReactNode;
}

/** A finding or a lead: its rule, one plain sentence, and the lines that it rests on. */
export function Claim({ claim, tone, showsValues, children }: Props): ReactNode {
  const rule = useRule(claim.rule);
  const { expected, actual } = claim;
  return (
    <article className={`callout claim ${tone}`}>
      <div className="claim-head">
        <h3
          title={
            rule &&
            `${tone === 'lead' && rule.kind === 'lead' ? 'Raised' : 'Violated'} when ${rule.when}. ${rule.limits ?? ''}`
          }
        >
          {tone === 'lead' && 'Lead: '}
          {rule?.title}
        </h3>
        <span className="mono muted">
          {claim.rule}
          {'stage' in claim && ` at ${claim.stage}`}
        </span>
        <span className="grow" />
        <SourceLinks to={[...claim.events, ...(claim.related ?? [])]} />
      </div>
      <p>{claim.sentence}</p>
      {showsValues && expected !== undefined && actual !== undefined && (
        <dl className="claim-values mono">
          <dt>expected</dt>
          <dd>
            <LogText text={expected} against={actual} most={900} multiline />
          </dd>
          <dt>actual</dt>
          <dd>
            <LogText text={actual} against={expected} most={900} multiline />
          </dd>
        </dl>
      )}
      {children}
    </article>
  );
}
