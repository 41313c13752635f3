/** What the page needs to know of rules files without loading their parser. */

export const MOST_RULES_BYTES = 256 * 1024;
export const OWN_GROUP = 'Own rules';
export const ALLOWED_HOSTS = 'allowed-hosts';

/** The prefix keeps a file valid whatever rules a later release brings. */
export const ownId = (id: string): string => `own/${id}`;
