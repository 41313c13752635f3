import { GraduationCap } from 'lucide-react';
import type { ReactNode } from 'react';
import { openLab } from './place';

export function Invitation(): ReactNode {
  return (
    <p className="row muted">
      <GraduationCap aria-hidden />
      <button type="button" className="link" onClick={() => openLab('lessons')}>
        See in five minutes why a trace id is not enough
      </button>
    </p>
  );
}
