import { remembered } from './arrays';

/** As many values as a byte can name, beside "not recorded". */
export const FEW = 255;

/** The distinct codes of a column, if they are few. */
export const fewCodes = remembered((column: Int32Array): readonly number[] | undefined => {
  const seen = new Set([0]);
  const few: number[] = [];
  // Nearly every code repeats one just seen, which this small table knows without asking the set.
  const recent = new Int32Array(1024);
  for (let row = 0; row < column.length; row++) {
    const code = column[row];
    if (recent[code & 1023] === code) continue;
    recent[code & 1023] = code;
    if (seen.has(code)) continue;
    seen.add(code);
    if (few.push(code) > FEW) return undefined;
  }
  return few;
});
