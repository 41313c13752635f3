import './cases.css';
import type { ReactNode } from 'react';
import { visible } from '../../../engine/model/text';
import { useSummary } from '../../queries/case';
import { editCasework, useCasework } from '../../state/casework';
import { saveState } from './save-state';
import { showDetails, untitled, useSession } from './session';

export default function CaseTitle(): ReactNode {
  const title = useCasework((state) => state.work.title);
  const fallback = visible(untitled(useSummary()?.sources ?? []));
  const session = useSession();
  const { icon: Icon, word, sentence } = saveState(session);
  return (
    <div className="case-title">
      <input
        aria-label="Case title"
        title={title || fallback}
        value={title}
        placeholder={fallback}
        maxLength={200}
        onChange={({ target: { value } }) => editCasework('Rename the case', () => ({ title: value }), true)}
        onKeyDown={({ key, currentTarget }) => (key === 'Enter' || key === 'Escape') && currentTarget.blur()}
      />
      <button
        type="button"
        className={`save-state ${session.problem ? 'ink violated' : 'muted'}`}
        title={sentence}
        aria-haspopup="dialog"
        onClick={() => showDetails(true)}
      >
        <Icon aria-hidden />
        {word}
      </button>
    </div>
  );
}
