import type { Span } from './syntax';

/**
 * The text with a stand-in for each span. Spans count from `at` characters before the text, and may come in any order.
 * One that lies within another is taken with it.
 */
export function replaceSpans<S extends Span>(
  text: string,
  spans: readonly S[],
  standIn: (span: S) => string,
  at = 0,
): string {
  let [result, done] = ['', 0];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const [start, end] = [span.start - at, span.end - at];
    if (end <= done || start >= text.length) continue;
    result += text.slice(done, Math.max(done, start)) + standIn(span);
    done = end;
  }
  return result + text.slice(done);
}
