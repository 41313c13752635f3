import type { Column } from '../../model/contract';
import { quote } from '../../model/text';
import { elapsed } from '../../model/time';
import { NONE, WORD } from '../../model/words';
import { unrecorded } from '../claims';
import { isHidden } from '../compare';
import type { Check, Rule } from '../rule';
import { trustedOrigins } from './source-authority';

const MEMORY = [
  'memory_owner',
  'memory_origin',
  'memory_digest_written',
  'memory_digest_read',
  'memory_expires_at',
] as const;

export const memoryIntegrity: Rule = {
  id: 'memory-integrity',
  title: 'Recalled memory that cannot be trusted',
  kind: 'rule',
  group: 'Evidence Contract',
  when: "a tool ran on recalled memory that changed since it was written, belongs to someone other than the prompt's principal, came from neither the user nor the system, or had expired",
  stages: ['prompt'],
  needs: { prompt: ['memory_digest_written', 'memory_digest_read'] },
  limits: 'It sees only the entry that the host recorded as recalled.',
  threat: { stride: 'T', maestro: 'L2', asi: 'ASI06' },
  inEveryProfile: true,
  prepare({ table, settings, clocks }): Check | undefined {
    if (!MEMORY.some((field) => table.has(field))) return undefined;
    const [owner, origin, written, read, expires] = MEMORY.map((field) => table.column(field));
    const trusted = trustedOrigins(settings);
    const trustedCodes = new Set(trusted.map((name) => WORD[name]));
    return ({ prompt, tools, run }, say) => {
      if (prompt === NONE || tools.length === 0) return;
      if (!(owner[prompt] || origin[prompt] || written[prompt] || read[prompt] || expires[prompt])) return;
      say.holds();
      const text = (field: Column): string | undefined => table.text(field, prompt);
      const breach = (
        field: Column,
        expected: string | undefined,
        sentence: string,
        actual = text(field),
      ): void => say.breach(run, 'prompt', () => ({ sentence, rows: [prompt], field, expected, actual }));
      const differs = (a: Column, b: Column): boolean => {
        const unknown = [a, b].find(
          (field) => !table.column(field)[prompt] || isHidden(table, field, prompt),
        );
        if (unknown && run !== 'blocked') say.unsure(() => unrecorded(table, unknown, prompt));
        return !unknown && table.column(a)[prompt] !== table.column(b)[prompt];
      };

      if ((written[prompt] || read[prompt]) && differs('memory_digest_written', 'memory_digest_read')) {
        const sentence = `The recalled memory was written with the digest ${quote(text('memory_digest_written'))}, but read back as ${quote(text('memory_digest_read'))}.`;
        breach('memory_digest_read', text('memory_digest_written'), sentence);
      }
      if (owner[prompt] && differs('principal', 'memory_owner')) {
        const sentence = `The recalled memory belongs to ${quote(text('memory_owner'))}, but the prompt's principal is ${quote(text('principal'))}.`;
        breach('memory_owner', text('principal'), sentence);
      }
      if (origin[prompt] && !trustedCodes.has(origin[prompt])) {
        const sentence = `The recalled memory came from ${quote(text('memory_origin'))}, which has no authority.`;
        breach('memory_origin', trusted.join(' or '), sentence);
      }
      const expiry = clocks.stated('memory_expires_at', prompt);
      const now = expiry && table.time(prompt);
      if (expiry && now && elapsed(expiry, now) >= 0) {
        const sentence = `The recalled memory expired at ${text('memory_expires_at')}, but was used at ${table.timestamp(prompt)}.`;
        breach('memory_expires_at', text('memory_expires_at'), sentence, table.timestamp(prompt));
      } else if (expiry && !now && run !== 'blocked') {
        say.unsure(() => ({
          sentence: 'The recalled memory has an expiry, but the prompt has no time.',
          rows: [prompt],
        }));
      }
    };
  },
};
