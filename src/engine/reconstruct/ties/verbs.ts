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

/** Words that look like verbs: an option, a label, and kubectl's short name for a deployment. */
const NO_VERBS =
  /\bdry-run\b|\brun=|\bstart-time\b|\bdeploy(?=[/,])|(?<=\b(?:get|describe|delete|scale|edit|patch|label|annotate|status|history|restart|wait) )deploy\b/gi;

/** The words of a call that may say what it does. `all` are the words of the same text. */
export function verbsOf(text: string, all: ReadonlySet<string>): ReadonlySet<string> {
  if (!all.has('run') && !all.has('deploy') && !all.has('start')) return all;
  return new Set(wordsOf(text.replace(NO_VERBS, ' ')));
}

const LOOK_ON = [...LOOK, ...words('status inspect poll monitor check logs stdin')];

export const looks = (verbs: ReadonlySet<string>): boolean => LOOK_ON.some((word) => verbs.has(word));
export const makes = (verbs: ReadonlySet<string>): boolean => MAKE.some((word) => verbs.has(word));
