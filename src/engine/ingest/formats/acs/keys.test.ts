import { expect, test } from 'vitest';
import { fromBase64 } from './keys';

test.each([
  ['+/8=', 'fbff'],
  ['-_8', 'fbff'],
  ['+/    8=', undefined],
  ['+/9=', undefined],
])('the base64 %j is %s', (text, hex) => {
  expect(fromBase64(text)?.toHex()).toBe(hex);
});
