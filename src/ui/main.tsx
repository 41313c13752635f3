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

followHistory();
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
void openServedFiles();
if (import.meta.env.PROD) keepForOffline();
