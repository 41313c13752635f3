import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './theme.css';
import './widgets/widgets.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { keepForOffline } from './offline/register';
import { queryClient } from './queries/client';
import { App } from './shell/App';
import { openServedFiles } from './shell/intake';
import { followHistory } from './state/history';

const root = document.getElementById('root') as HTMLElement;
// Without it, keys, signatures and bodies would pass for unreadable, and findings would differ.
if (typeof Uint8Array.fromBase64 !== 'function') {
  root.className = 'empty';
  root.textContent =
    'This browser is too old. Tracebind needs Chrome 140, Firefox 133, Safari 18.2 or later.';
} else {
  followHistory();
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  );
  void openServedFiles();
  if (import.meta.env.PROD) keepForOffline();
}
