import { Info, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { visible } from '../../engine/model/text';
import { dismiss, useAlerts } from '../state/alerts';
import { Button } from '../widgets/Button';

export function Alerts(): ReactNode {
  return useAlerts((state) => state.alerts).map(({ message, tone }) => (
    <div key={message} className="toast row" role="alert">
      {tone === 'error' ? (
        <TriangleAlert className="ink violated" aria-hidden />
      ) : (
        <Info className="ink accent" aria-hidden />
      )}
      <span className="grow">{visible(message)}</span>
      <Button icon={X} variant="quiet" label="Dismiss" onClick={() => dismiss(message)} />
    </div>
  ));
}
