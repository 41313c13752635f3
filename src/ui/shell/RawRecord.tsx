import { Copy, WrapText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatBytes } from '../../engine/model/limits';
import type { SourceRef } from '../../engine/model/source';
import { visible } from '../../engine/model/text';
import { useCaseQuery } from '../queries/case';
import { evidenceService } from '../queries/services';
import { tell, tellFailure } from '../state/alerts';
import { Button } from '../widgets/Button';
import { LogText } from '../widgets/LogText';

const SHOWN_CHARS = 20_000;

/** Breaks a one-line JSON record before each key. Nothing is parsed, so every character stays as it was written. */
function oneKeyPerLine(text: string): string {
  if (!/^[[{]/.test(text) || text.includes('\n')) return text;
  let depth = 0;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[{,] ?(?="[^"\\]*" ?:)|[{}]/g, (token) => {
    if (token[0] === '{') depth++;
    if (token === '}') depth--;
    return token[0] === '"' || token === '}'
      ? token
      : `${token[0]}\n${' '.repeat(Math.max(0, Math.min(depth, 12)))}`;
  });
}

export function RawRecord({ at }: { at: SourceRef }): ReactNode {
  const [isBroken, setBroken] = useState(true);
  const { sourceId, file, line, offset, length } = at;
  const raw = useCaseQuery(['raw', sourceId, offset, length], () =>
    evidenceService.raw({ sourceId, file, line, offset, length }),
  ).data;
  const text = raw?.text.slice(0, SHOWN_CHARS) ?? '';
  const copy = (): void => {
    navigator.clipboard.writeText(raw?.text ?? '').then(
      () => tell(raw?.isCut ? 'The start of the record was copied.' : 'The record was copied.'),
      (error) => tellFailure('copy the record', error),
    );
  };
  return (
    <>
      <div className="row raw-place">
        <span className="grow mono">
          {visible(file)}:{line}
        </span>
        <Button
          icon={WrapText}
          variant="quiet"
          label="One key to a line"
          aria-pressed={isBroken}
          onClick={() => setBroken(!isBroken)}
        />
        <Button icon={Copy} variant="quiet" label="Copy the record" onClick={copy} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <pre className="raw-record" tabIndex={0}>
        <LogText text={isBroken ? oneKeyPerLine(text) : text} most={Number.POSITIVE_INFINITY} multiline />
      </pre>
      {raw && (raw.isCut || raw.text.length > SHOWN_CHARS) && (
        <p className="muted">
          This is the start of a record of {formatBytes(length)}, at byte {offset} of its file.
        </p>
      )}
    </>
  );
}
