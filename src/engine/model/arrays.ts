type NumberArray = Uint8Array | Int32Array | Float64Array;

/** A longer copy. */
export function grown<T extends NumberArray>(array: T, length: number): T {
  const copy = new (array.constructor as new (length: number) => T)(length);
  copy.set(array);
  return copy;
}

/** An index array in which every entry is `NONE`. */
export function noRows(length: number): Int32Array {
  return new Int32Array(length).fill(-1);
}

/** Computes a value when it is first asked for. */
export function once<T>(compute: () => T): () => T {
  let cell: { value: T } | undefined;
  return () => {
    cell ??= { value: compute() };
    return cell.value;
  };
}

/** The map's value for a key, made and stored if there is none. */
export function ensure<K, V>(map: Map<K, V>, key: K, make: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

/** Binary search: the first index below `length` that passes a test which, once true, stays true. */
export function bisect(length: number, test: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Computes a value once for each object, and forgets it with the object. Later arguments must follow from it. */
export function remembered<K extends object, A extends unknown[], V>(
  compute: (key: K, ...rest: A) => V,
): (key: K, ...rest: A) => V {
  const values = new WeakMap<K, V>();
  return (key, ...rest) => {
    if (!values.has(key)) values.set(key, compute(key, ...rest));
    return values.get(key) as V;
  };
}

/** Remembers what was worked out for a key, since a log uses the same few on every line. */
export function byName<T>(work: (name: string) => T): (name: string) => T {
  const known = new Map<string, { value: T }>();
  return (name) => {
    let cell = known.get(name);
    if (!cell) {
      if (known.size > 1024) known.clear();
      cell = { value: work(name) };
      known.set(name, cell);
    }
    return cell.value;
  };
}

/** Keeps for each object the answer to the last question about it. Questions with equal names are one. */
export function rememberedLast<K extends object, Q, V>(
  compute: (key: K, question: Q) => V,
  nameOf: (question: Q) => unknown = (question) => question,
): (key: K, question: Q) => V {
  const answers = new WeakMap<K, { name: unknown; value: V }>();
  return (key, question) => {
    const name = nameOf(question);
    let last = answers.get(key);
    if (!last || last.name !== name) {
      last = { name, value: compute(key, question) };
      answers.set(key, last);
    }
    return last.value;
  };
}

/** Whether two rows both have a value in a column, and not the same one. */
export function differs(column: Int32Array, a: number, b: number): boolean {
  return column[a] !== column[b] && column[a] !== 0 && column[b] !== 0;
}
