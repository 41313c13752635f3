import { CircleDashed, Download, FolderX } from 'lucide-react';
import type { ReactNode } from 'react';
import { closeCase } from '../../state/case';
import { Button } from '../../widgets/Button';
import { useSession } from './session';
import { exportCase } from './transfer';

export default function CaseActions(): ReactNode {
  const isExporting = useSession((session) => session.isExporting);
  return (
    <span className="case-actions">
      <Button
        icon={isExporting ? CircleDashed : Download}
        variant="quiet"
        label={isExporting ? 'Exporting the case…' : 'Export the case'}
        aria-disabled={isExporting}
        onClick={() => void exportCase()}
      />
      <Button
        icon={FolderX}
        variant="quiet"
        label="Close the case and start a new one"
        onClick={() => void closeCase()}
      />
    </span>
  );
}
