import { create } from 'zustand';
import { readPreference, writePreference } from './preferences';

export type Scheme = 'light' | 'dark';

const system = matchMedia('(prefers-color-scheme: dark)');

let chosen = readPreference('theme');

function apply(): Scheme {
  if (chosen !== 'light' && chosen !== 'dark') return system.matches ? 'dark' : 'light';
  // Until one is chosen, the style sheet follows the system by itself, with no frame in the old colours.
  document.documentElement.dataset.theme = chosen;
  return chosen;
}

export const useScheme = create<Scheme>(apply);
system.addEventListener('change', () => useScheme.setState(apply(), true));

export function toggleScheme(): void {
  const next = useScheme.getState() === 'dark' ? 'light' : 'dark';
  chosen = next;
  writePreference('theme', next);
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
