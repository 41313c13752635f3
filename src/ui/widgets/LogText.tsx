import { type ReactNode, useMemo } from 'react';
import { type RevealOptions, reveal } from '../../engine/views/reveal';

/** A value from a log, as text, with its differing, invisible and look-alike characters shown for what they are. */
export function LogText({ text, against, most, multiline }: { text: string } & RevealOptions): ReactNode {
  const segments = useMemo(
    () => reveal(text, { against, most, multiline }),
    [text, against, most, multiline],
  );
  return (
    <bdi className={multiline ? 'log-text multiline' : 'log-text'}>
      {segments.map(({ text, kind, differs, label }, index) => {
        if (kind === 'plain' && !differs) return text;
        const Tag = differs ? 'mark' : 'span';
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: segments have no identity but their place.
          <Tag key={index} className={kind}>
            {text}
            {label && <span className="invisible">{label}</span>}
          </Tag>
        );
      })}
    </bdi>
  );
}
