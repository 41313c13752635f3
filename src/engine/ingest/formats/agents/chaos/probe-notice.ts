import type { Notice } from '../../../../model/source';

/** One probe over the runs of one phase of an experiment: what the file says, and what we find. */
export interface ProbeNotice extends Notice {
  readonly counts: {
    readonly runs: number;
    /** The runs with a stored result, and those in which it is a failure. */
    readonly stored: number;
    readonly storedFailed: number;
    /** The runs that we could evaluate, those that fail, and those that pass with nothing to test. */
    readonly evaluated: number;
    readonly failed: number;
    readonly empty: number;
    readonly disagreed: number;
  };
  readonly probe: {
    readonly name: string;
    readonly experiment?: string;
    readonly phase?: string;
    /** The experiment's stored verdict. */
    readonly verdict?: string;
    readonly storedDetail: string;
    readonly detail: string;
  };
}

export const isProbeNotice = (notice: Notice): notice is ProbeNotice => 'probe' in notice;

/** "fails", "fails in 2 of 5 runs", "passes". */
export function resultText(failed: number, of: number): string {
  if (failed === 0) return 'passes';
  return of === 1 ? 'fails' : `fails in ${failed} of ${of} runs`;
}

export function ourResult({ evaluated, failed, empty }: ProbeNotice['counts']): string {
  if (evaluated === 0) return 'cannot be evaluated';
  return failed === 0 && empty === evaluated ? 'has nothing to test' : resultText(failed, evaluated);
}
