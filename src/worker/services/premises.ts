import type { Premises } from '../../engine/case/assumptions';
import type { Workspace } from '../../engine/workspace';

export default class PremisesService {
  constructor(private readonly workspace: Workspace) {}

  set(premises: Premises): void {
    this.workspace.adopt(premises);
  }
}
