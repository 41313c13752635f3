import type { ReactNode } from 'react';
import { useCase } from '../state/case';
import { kindOf, useSample } from './samples';

/** What happened in the open sample, and how it was made. */
export function SampleStory(): ReactNode {
  const isSample = useCase((state) => state.isSample);
  const { sample } = useSample();
  if (!isSample || !sample) return null;
  return (
    <details className="sample-story" open>
      <summary className="section-title">About this {kindOf(sample)} sample</summary>
      <p>{sample.story}</p>
      <details className="muted">
        <summary>How it was made</summary>
        {sample.provenance}
      </details>
    </details>
  );
}
