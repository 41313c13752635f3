import './panels.css';
import { Lightbulb } from 'lucide-react';
import type { ReactNode } from 'react';
import { FAULT_INFO } from '../../../../engine/checks/fault-info';
import { type Field, isField } from '../../../../engine/model/contract';
import { counted, formatCount } from '../../../../engine/model/text';
import type { Profile } from '../../../../engine/model/words';
import { PROFILE_INFO } from '../../../../engine/profiles/info';
import { sees } from '../../../../engine/profiles/mask';
import type { Panel } from '../../../../lab/panels';
import type { Scene } from '../../../../lab/scenes';
import type { Score } from '../../../../lab/score';
import { VerdictBadge } from '../../../widgets/VerdictBadge';
import { fieldLabel } from './captions';
import { Diagram } from './Diagram';
import { Grade } from './Grade';

interface Props {
  readonly scene: Scene;
  /** Given once the ground truth is revealed. */
  readonly scores?: Readonly<Record<Profile, Score>>;
  readonly spotlight?: Profile;
  /** Hides the verdicts until a question is answered. */
  readonly isVeiled?: boolean;
}

const METHODS = {
  p0: 'Joins events by time',
  p1: 'Joins events by trace id',
  p2: 'Follows parent edges',
  p3: 'Follows edges and compares values',
} as const;

const KEY_FIELDS: readonly Field[] = [
  'timestamp',
  'trace_id',
  'parent_id',
  'action_id',
  'principal',
  'args_digest',
];

function Fields({ profile, atIssue = 'target' }: { profile: Profile; atIssue?: string }): ReactNode {
  const last = isField(atIssue) && !sees('p2', atIssue) && !KEY_FIELDS.includes(atIssue) ? atIssue : 'target';
  return (
    <ul className="lab-fields" aria-label="Fields">
      {[...KEY_FIELDS, last].map((field) => (
        <li key={field} className={sees(profile, field) ? 'is-seen' : undefined}>
          {fieldLabel(field.replace(/^memory_(?=digest|expires)/, ''))}
          {!sees(profile, field) && <span className="unseen"> (not seen)</span>}
        </li>
      ))}
    </ul>
  );
}

function Faults({ faults }: Panel): ReactNode {
  const about = faults.map((fault) => `${fault}: ${FAULT_INFO[fault].signature}`).join('\n');
  return (
    faults.length > 0 && (
      <span className="tag fault" title={about}>
        looks like {faults.join(' ')}
      </span>
    )
  );
}

function Verdict({ panel, isVeiled }: { panel: Panel; isVeiled: boolean }): ReactNode {
  if (isVeiled) return <span className="tag strong">Verdict hidden</span>;
  return panel.verdict ? (
    <VerdictBadge verdict={panel.verdict} />
  ) : (
    <span className="tag strong">No chain</span>
  );
}

/** The same events under P0 to P3, aligned, and what `auto` makes of them. */
export function Panels({ scene, scores, spotlight, isVeiled = false }: Props): ReactNode {
  const { panels } = scene;
  const { auto } = panels;
  const look = (profile: Profile): string =>
    `${spotlight === profile ? 'is-spotlit' : ''} ${isVeiled ? '' : `is-${panels[profile].verdict}`}`;
  return (
    <div className="lab-panels">
      {(['p0', 'p1', 'p2', 'p3'] as const).map((profile) => {
        const panel = panels[profile];
        const { label, name, linksBy } = PROFILE_INFO[profile];
        const strangers = scene.nodes.filter(
          ({ id, action }) => action > 0 && panel.chain.includes(id),
        ).length;
        return (
          <section key={profile} className={`lab-panel ${look(profile)}`} aria-label={label}>
            <header title={linksBy}>
              <h3>{label}</h3>
              <strong>{name}</strong>
              <span className="muted lab-bytes">{formatCount(panel.bytes)} bytes</span>
              <span className="muted lab-method truncate">{METHODS[profile]}</span>
            </header>
            <Fields profile={profile} atIssue={scene.field} />
            <Diagram scene={scene} panel={panel} isVeiled={isVeiled} />
            <footer>
              <div className="row">
                <Verdict panel={panel} isVeiled={isVeiled} />
                {scores && <Grade score={scores[profile]} />}
              </div>
              {!isVeiled && (
                <p>
                  {panel.sentence}{' '}
                  <span className="muted">
                    {strangers > 0 && `It took in ${counted(strangers, 'event')} of other actions. `}
                    {panel.outside > 0 &&
                      `Its chain has ${counted(panel.outside, 'more event')}, not drawn. `}
                  </span>
                  <Faults {...panel} />
                </p>
              )}
            </footer>
          </section>
        );
      })}
      <section className={`lab-panel lab-auto ${look('auto')}`} aria-label="Auto">
        <h3 title={PROFILE_INFO.auto.linksBy}>Auto</h3>
        <Verdict panel={auto} isVeiled={isVeiled} />
        {!isVeiled && <Faults {...auto} />}
        <p className="grow">
          {isVeiled ? <span className="muted">{PROFILE_INFO.auto.linksBy}</span> : auto.sentence}{' '}
          {!isVeiled && auto.lead && (
            <span className="ink lead">
              <Lightbulb aria-label="Lead" /> {auto.lead}
            </span>
          )}
        </p>
        {scores && <Grade score={scores.auto} />}
      </section>
    </div>
  );
}
