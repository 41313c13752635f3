import './rules.css';
import type { ReactNode } from 'react';
import { useCaseQuery } from '../../queries/case';
import { chainService } from '../../queries/services';
import { setParams, useView } from '../../state/view';
import { Segmented } from '../../widgets/Segmented';
import { Catalogue } from './Catalogue';
import { DraftActions } from './DraftActions';
import { OwnRules } from './OwnRules';
import { Threats } from './Threats';

const PARTS = [
  { value: 'own', label: 'Own rules' },
  { value: 'threats', label: 'Threats' },
  { value: 'catalogue', label: 'Catalogue' },
];

export default function Rules(): ReactNode {
  const chosen = useView(({ params }) => params.rules);
  const part = PARTS.find(({ value }) => value === chosen)?.value ?? 'own';
  // What can be tested is a question about the evidence and not a profile.
  const summary = useCaseQuery(['auto summary'], () => chainService.summary('auto')).data;
  const List = part === 'threats' ? Threats : Catalogue;
  return (
    <>
      <div className="toolbar rules-toolbar">
        <Segmented label="Part" value={part} options={PARTS} onChange={(rules) => setParams({ rules })} />
        {part === 'own' && <DraftActions />}
      </div>
      {part === 'own' ? (
        <OwnRules />
      ) : (
        <div key={part} className="scroll">
          {summary && <List rules={summary.rules} />}
        </div>
      )}
    </>
  );
}
