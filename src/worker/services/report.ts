import type { Casework } from '../../engine/case/casework';
import type { Profile } from '../../engine/model/words';
import { type Choices, reportChoices } from '../../engine/report/choices';
import { REPORT_FORMATS, type ReportFormat } from '../../engine/report/formats';
import { writeReport } from '../../engine/report/write';
import type { Workspace } from '../../engine/workspace';

/** The page holds the casework, and sends it with each request. */
export default class ReportService {
  constructor(private readonly workspace: Workspace) {}

  choices(profile: Profile, casework: Casework): Choices {
    return reportChoices(this.workspace.analysis(profile), casework);
  }

  async file(profile: Profile, casework: Casework, format: ReportFormat): Promise<Blob> {
    const pieces = await writeReport(this.workspace, { profile, casework }, format);
    return new Blob([...pieces], { type: REPORT_FORMATS[format].type });
  }
}
