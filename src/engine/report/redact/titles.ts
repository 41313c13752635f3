import type { Analysis } from '../../checks/analysis';
import type { SourceRef } from '../../model/source';
import { credentialCensor } from './censor';

interface Titled {
  readonly findings: readonly {
    readonly chainId: string;
    readonly title: string;
    readonly source: SourceRef;
  }[];
}

/** Masks the credentials in a result whose findings carry their chains' titles and files, such as a drill's. */
export function withMaskedTitles<T extends Titled>(analysis: Analysis, result: T): T {
  const censor = credentialCensor(analysis);
  const chains = result.findings.map(({ chainId }) => analysis.chainOfKey(chainId));
  for (const chain of chains) censor.study(analysis.chains.anchor(chain));
  const findings = result.findings.map((finding, index) => ({
    ...finding,
    title: censor.title(chains[index]),
    source: { ...finding.source, file: censor.file(finding.source.file) },
  }));
  return { ...result, findings };
}
