import { create } from 'zustand';
import { useCase } from '../state/case';

export interface Incident {
  readonly title: string;
  readonly story: string;
  /** How it was made. */
  readonly provenance: string;
  /** Lower comes first. */
  readonly order?: number;
}

export interface Sample extends Incident {
  /** The name of its folder. */
  readonly id: string;
  /** Each file's name and URL. */
  readonly files: readonly (readonly [string, string])[];
}

const incidents = import.meta.glob<Incident>('/sample-traces/*/incident.json', {
  eager: true,
  import: 'default',
});
const urls = import.meta.glob<string>(['/sample-traces/*/**', '!**/incident.json', '!**/*.md'], {
  eager: true,
  query: '?url',
  import: 'default',
});

/** Each folder of `sample-traces/` is one incident. */
export const SAMPLES: readonly Sample[] = Object.entries(incidents)
  .map(([path, incident]) => {
    const folder = path.slice(0, -'incident.json'.length);
    const own = Object.entries(urls).filter(([file]) => file.startsWith(folder));
    return {
      ...incident,
      id: folder.split('/')[2],
      files: own.map(([file, url]) => [file.slice(folder.length), url] as const),
    };
  })
  .sort((a, b) => (a.order ?? 100) - (b.order ?? 100));

/** The sample that was opened last. It is the open case while `isSample` holds. */
export const useSample = create<{ sample?: Sample }>(() => ({}));

export function openSampleId(): string | undefined {
  return useCase.getState().isSample ? useSample.getState().sample?.id : undefined;
}

/** Says that the case which has just been reopened is this sample, if this release still has it. */
export function resumeSample(id: string | undefined): void {
  const sample = SAMPLES.find((known) => known.id === id);
  useSample.setState({ sample });
  useCase.setState({ isSample: sample !== undefined });
}

export const kindOf = ({ provenance }: Incident): string =>
  /^recorded/i.test(provenance) ? 'recorded' : 'constructed';
