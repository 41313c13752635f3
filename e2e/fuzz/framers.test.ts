import { expect, test } from 'vitest';
import { JsonFramer } from '../../src/engine/ingest/framing/json';
import { TextFramer } from '../../src/engine/ingest/framing/text';
import { allFormats } from '../../src/engine/ingest/registry';
import { fuzz, TIMEOUT } from './campaign';
import { mutate, mutateBytes, pick } from './mutate';
import { SEEDS } from './seeds';

/** What a framer finds when it is given the file in windows that grow by `step` bytes. */
function frame({ framing, containers }, bytes, step) {
  const found = [];
  const note =
    (kind) =>
    ({ line, offset, length }) =>
      void found.push({ kind, line, offset, length });
  const sink = { record: note('record'), stray: note('stray'), reject: note('reject') };
  const framer = framing === 'json' ? new JsonFramer(sink, containers) : new TextFramer(sink);
  for (let done = 0, end = 0; end < bytes.length;) {
    end = Math.min(bytes.length, end + step);
    done += framer.push(bytes.subarray(done, end), done, end === bytes.length);
  }
  return found;
}

test('records are the same wherever the windows of a large file end', TIMEOUT, () => {
  const formats = allFormats().filter(({ id }) => SEEDS.has(id));
  let [format] = formats;
  return fuzz(
    600,
    (random) => {
      format = pick(random, formats);
      return mutateBytes(random, mutate(random, pick(random, SEEDS.get(format.id))));
    },
    (bytes, random) => {
      const whole = frame(format, bytes, bytes.length);
      expect(whole.filter(({ offset, length }) => offset + length > bytes.length)).toEqual([]);
      // The first window, which is megabytes long in use, settles the kind of line end.
      const step = Math.max(bytes.indexOf(10) + 1, random.between(50, 900));
      const records = (found) => found.filter(({ kind }) => kind === 'record');
      expect(records(frame(format, bytes, step)), `${format.id} in steps of ${step}`).toEqual(records(whole));
    },
  );
});
