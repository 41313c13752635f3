import { InvalidArgumentError, Option } from 'commander';
import { DEFAULT_SEED } from '../lab/random';

export function seedOption(description: string): Option {
  return new Option('--seed <n>', description).default(DEFAULT_SEED).argParser((value) => {
    if (!/^\d+$/.test(value) || Number(value) >= 2 ** 32)
      throw new InvalidArgumentError('A seed is a whole number from 0 to 4294967295.');
    return Number(value);
  });
}
