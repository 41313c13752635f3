import type { Analysis } from '../../engine/checks/analysis';
import { remembered } from '../../engine/model/arrays';
import { NONE } from '../../engine/model/words';
import { type Approved, approved } from '../../engine/views/answers/approved';
import { type Asked, asked, type Instruction, lineOfAuthority } from '../../engine/views/answers/asked';
import { type Coverage, coverage } from '../../engine/views/answers/coverage';
import { type ReachedList, reached } from '../../engine/views/answers/reached';
import { type TouchedList, touched } from '../../engine/views/answers/touched';
import type { Workspace } from '../../engine/workspace';

const answers = {
  touched: remembered(touched),
  reached: remembered(reached),
  asked: remembered(asked),
  approved: remembered(approved),
  coverage: remembered(coverage),
};

/** A responder's first questions. They are about the evidence and not a profile, so all are asked of `auto`. */
export default class AnswerService {
  constructor(private readonly workspace: Workspace) {}

  private get analysis(): Analysis {
    return this.workspace.analysis('auto');
  }

  touched(): TouchedList {
    return answers.touched(this.analysis);
  }

  reached(): ReachedList {
    return answers.reached(this.analysis);
  }

  asked(): Asked {
    return answers.asked(this.analysis);
  }

  approved(): Approved {
    return answers.approved(this.analysis);
  }

  coverage(): Coverage {
    return answers.coverage(this.analysis, this.workspace.evidence.options);
  }

  lineOfAuthority(key: string): Instruction[] {
    const chain = this.analysis.chainOfKey(key);
    return chain === NONE ? [] : lineOfAuthority(this.analysis, chain);
  }
}
