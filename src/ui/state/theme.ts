import { create } from 'zustand';

export type Scheme = 'light' | 'dark';

const KEY = 'tracebind-theme';
const system = matchMedia('(prefers-color-scheme: dark)');

/** Storage may be refused, and the theme then lasts for the visit. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

let chosen = withStorage((storage) => storage.getItem(KEY));

function apply(): Scheme {
  const scheme = chosen === 'light' || chosen === 'dark' ? chosen : system.matches ? 'dark' : 'light';
  document.documentElement.dataset.theme = scheme;
  return scheme;
}

export const useScheme = create<Scheme>(apply);
system.addEventListener('change', () => useScheme.setState(apply(), true));

export function toggleScheme(): void {
  const next = useScheme.getState() === 'dark' ? 'light' : 'dark';
  chosen = next;
  withStorage((storage) => storage.setItem(KEY, next));
  useScheme.setState(apply(), true);
}

/** The colour that a variable of `theme.css` has now, for drawing on a canvas. */
export function themeColour(name: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
