import {
  adoptHashes,
  exhibitsOf,
  isCaseFile,
  readCaseFile,
  writeCaseFile,
} from '../../engine/case/case-file';
import { type Exhibit, type Manifest, readManifest } from '../../engine/case/manifest';
import type { HeldExhibit, WholeCase } from '../../engine/case/saved';
import type { Handle } from '../../engine/ingest/bytes';
import type { Workspace } from '../../engine/workspace';

/** Reads and writes saved cases. */
export default class CaseService {
  constructor(private readonly workspace: Workspace) {}

  exhibits(): Promise<HeldExhibit[]> {
    return exhibitsOf(this.workspace.evidence);
  }

  adoptHashes(verified: readonly Exhibit[]): void {
    adoptHashes(this.workspace.evidence, verified);
  }

  readManifest(saved: unknown): Manifest {
    return readManifest(saved);
  }

  isFile(handle: Handle): Promise<boolean> {
    return isCaseFile(this.workspace.host.open(handle));
  }

  readFile(handle: Handle, onFile: (exhibit: Exhibit) => void): Promise<WholeCase> {
    return readCaseFile(handle, this.workspace.host, onFile);
  }

  writeFile(whole: WholeCase, at: string): Promise<Blob> {
    return writeCaseFile(whole, at);
  }
}
