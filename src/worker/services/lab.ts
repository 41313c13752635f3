import { type Fault, NONE } from '../../engine/model/words';
import { withMaskedTitles } from '../../engine/report/redact/titles';
import type { Workspace } from '../../engine/workspace';
import { type Drill, runDrill } from '../../lab/drill';
import { type Experiment, runExperiment } from '../../lab/experiment';
import { DEFAULT_SEED } from '../../lab/random';
import { type CaseScene, caseScene, type TemplateScene, templateScene } from '../../lab/scenes';
import { findTemplate } from '../../lab/templates';

/** Runs the engine on synthetic workflows and on copies of the case. It never changes the case. */
export default class LabService {
  private drilling = new AbortController();

  constructor(private readonly workspace: Workspace) {}

  template(id: string, faults: Fault[]): TemplateScene {
    const template = findTemplate(id);
    if (!template) throw new Error('the lab has no such template');
    return templateScene(template, faults);
  }

  /** Null if the case holds no such chain. */
  chain(chainId: string, faults: Fault[]): CaseScene | null {
    const chain = this.workspace.analysis().chainOfKey(chainId);
    return chain === NONE ? null : caseScene((profile) => this.workspace.analysis(profile), chain, faults);
  }

  experiment(onProgress: (share: number) => void): Experiment {
    return runExperiment(DEFAULT_SEED, onProgress);
  }

  /** The page exports it as it is, so credentials are masked. */
  async drill(onProgress: (share: number) => void): Promise<Drill> {
    this.stopDrill();
    const { signal } = this.drilling;
    const analysis = this.workspace.analysis();
    const drill = await runDrill(analysis, DEFAULT_SEED, async (share) => {
      onProgress(share);
      // Lets the worker answer the rest of the page between copies.
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
    });
    return withMaskedTitles(analysis, drill);
  }

  stopDrill(): void {
    this.drilling.abort();
    this.drilling = new AbortController();
  }
}
