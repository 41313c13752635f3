import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { setView } from '../../state/view';
import { Button } from '../../widgets/Button';

/** The preview needs the room that the inspector and the drawer take. */
export function openReport(): void {
  setView({ screen: undefined, tab: 'report', drawer: undefined, event: undefined, record: undefined });
}

export function ReportButton(): ReactNode {
  return (
    <Button icon={FileText} variant="quiet" onClick={openReport}>
      Report
    </Button>
  );
}
