import { type Problem, parseRules } from '../../engine/checks/own/parse';
import { previewRules, type RulePreview } from '../../engine/views/rule-preview';
import type { Workspace } from '../../engine/workspace';

export default class RulesService {
  constructor(private readonly workspace: Workspace) {}

  problems(text: string): readonly Problem[] {
    return parseRules(text).problems;
  }

  preview(text: string): RulePreview {
    return previewRules(this.workspace.analysis('auto'), text);
  }
}
