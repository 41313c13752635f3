import type { ReactNode } from 'react';
import { FIELD_NAMES, FIELDS } from '../../../../engine/model/contract';
import { counted } from '../../../../engine/model/text';
import { PROFILES } from '../../../../engine/model/words';
import { PROFILE_INFO } from '../../../../engine/profiles/info';
import type { Scene } from '../../../../lab/scenes';
import { LogText } from '../../../widgets/LogText';
import { SourceLink } from '../../../widgets/SourceLink';
import { valueText } from './captions';

interface Props {
  readonly scene: Scene;
  /** Its events have source lines. */
  readonly isOfCase?: boolean;
  readonly isVeiled?: boolean;
}

/** Every value of the action in focus, under the first profile that sees it. */
export function Receipts({ scene, isOfCase, isVeiled }: Props): ReactNode {
  const nodes = scene.nodes.filter(({ action, deliveries }) => action === 0 && deliveries > 0);
  const fields = FIELD_NAMES.filter(
    (field) => field !== 'stage' && nodes.some(({ event }) => event[field] !== undefined),
  );
  const finding = isVeiled ? undefined : scene.panels.auto.finding;
  const [expected, actual] = (finding?.nodes ?? []).map((id) => nodes.find((node) => node.id === id));
  const against = (id: string, field: string): string | undefined => {
    const value =
      field === finding?.field && field !== 'event_id' && id === actual?.id
        ? expected?.event[field]
        : undefined;
    return value === undefined ? undefined : valueText(value);
  };
  return (
    <section className="lab-card">
      <h3>The receipts, and which profile sees what</h3>
      {scene.undrawn > 0 && (
        <p className="muted">{counted(scene.undrawn, 'more event')} of this action not shown.</p>
      )}
      <table className="table lab-receipts" aria-label="Receipts">
        <thead>
          <tr>
            <th>Seen from</th>
            <th>Field</th>
            {nodes.map(({ id, stage, source }) => (
              <th key={id}>
                {stage} {isOfCase && <SourceLink to={source} />}
              </th>
            ))}
          </tr>
        </thead>
        {PROFILES.map((profile) => {
          const own = fields.filter((field) => FIELDS[field].profile === profile);
          return (
            <tbody key={profile}>
              {own.map((field, index) => (
                <tr key={field}>
                  {index === 0 && (
                    <th scope="rowgroup" rowSpan={own.length}>
                      {PROFILE_INFO[profile].label}
                    </th>
                  )}
                  <th scope="row" className="mono muted" title={FIELDS[field].about}>
                    {field}
                  </th>
                  {nodes.map(({ id, event }) => (
                    <td key={id} className="mono">
                      {event[field] !== undefined && (
                        <LogText
                          text={valueText(event[field])}
                          against={against(id, field)}
                          most={/digest|_id$/.test(field) ? 23 : 80}
                        />
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          );
        })}
      </table>
    </section>
  );
}
