import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { portableDigests } from '../engine/ingest/digests';
import { nodeDigests } from './node-digests';

test('the command line and the page give the same digests', async () => {
  const texts = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('a\ud800b', '\udc00', 'é'.repeat(40000)),
  );
  await fc.assert(
    fc.property(texts, fc.uint8Array({ maxLength: 100 }), (text, bytes) => {
      expect(nodeDigests.sha256(text)).toBe(portableDigests.sha256(text));
      expect(nodeDigests.sha256(bytes)).toBe(portableDigests.sha256(bytes));
      expect(nodeDigests.hmac(bytes, text)).toBe(portableDigests.hmac(bytes, text));
    }),
    { seed: 1 },
  );
});
