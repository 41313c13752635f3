import type { ReactNode } from 'react';
import { setStoring, usePreference } from './session';

export default function StoreOption(): ReactNode {
  const stores = usePreference((preference) => preference.stores);
  return (
    <label className="row muted">
      <input type="checkbox" checked={!stores} onChange={({ target }) => setStoring(!target.checked)} />
      Open evidence without storing it in this browser
    </label>
  );
}
