import { expect, test } from 'vitest';
import { call } from '../../../../../testing/mcp';
import { unwrapText } from './wrappers';

const MESSAGE = JSON.stringify(call(1));

test.each(['serve{service=fs}: ', '{} ', 'INFO {"pid":1,"in":{"a":2}} got '])(
  'a message is found after %j',
  (prefix) => {
    expect(unwrapText(prefix + MESSAGE).messages).toEqual([call(1)]);
  },
);

test('a batch that is cut off does not pass for its first message', () => {
  expect(unwrapText(`--> [${MESSAGE},{"jsonrpc":`).messages).toEqual([]);
});
