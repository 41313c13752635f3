const words = (text: string): readonly string[] => text.split(' ');

const LOOK = words('get list ls describe head read show watch lookup search view download wait');
const MAKE = words('create run make mb new add apply put launch allocate register deploy expose start');

/** A command's verb is seldom the audit log's: `aws s3 rm` is `DeleteObject`, and `kubectl scale` is a `patch`. */
const SYNONYMS = new Map<string, readonly string[]>([
  ...words('get list describe head watch').map((verb) => [verb, [...LOOK, 'cp', 'sync', 'logs']] as const),
  ...words('delete deletecollection terminate remove').map(
    (verb) => [verb, words('delete rm rb remove destroy terminate drop uninstall')] as const,
  ),
  ...words('create run').map((verb) => [verb, [...MAKE, 'exec']] as const),
  ...words('patch update modify').map(
    (verb) =>
      [
        verb,
        words('patch update modify apply scale edit label annotate set rollout replace cordon'),
      ] as const,
  ),
  ['put', words('put cp sync mv upload write')],
]);

/** The lower-case words of a text, with `camelCase` taken apart. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z])(?=[A-Z])/g, '$1 ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

export function hasVerb(said: ReadonlySet<string>, verb: string): boolean {
  return said.has(verb) || (SYNONYMS.get(verb)?.some((word) => said.has(word)) ?? false);
}

/** Whether a call asks to see things and not to make any. */
export function onlyLooks(request: string): boolean {
  const said = new Set(wordsOf(request));
  return LOOK.some((word) => said.has(word)) && !MAKE.some((word) => said.has(word));
}
