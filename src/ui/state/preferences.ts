/** Small settings of this browser. Storage may be refused, and a setting then lasts for the visit. */

export function readPreference(name: string): string | undefined {
  try {
    return localStorage.getItem(`tracebind-${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writePreference(name: string, value: string): void {
  try {
    localStorage.setItem(`tracebind-${name}`, value);
  } catch {}
}
