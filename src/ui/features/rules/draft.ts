import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Input } from '../../../engine/ingest/bytes';
import { asObject, tryParseJson } from '../../../engine/model/json';
import { quote } from '../../../engine/model/text';
import { service } from '../../../worker/client';
import type RulesService from '../../../worker/services/rules';
import { tell } from '../../state/alerts';
import { useCase } from '../../state/case';
import { editCasework, useCasework } from '../../state/casework';

export const rulesService = service<RulesService>('rules');

/** The editor's text where it is not the case's. It outlives a reload, and the case never sees it. */
const useDraft = create<{ readonly text: string | null }>()(
  persist((): { text: string | null } => ({ text: null }), {
    name: 'tracebind-rules-draft',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

// A draft may quote the case, so it must not outlive it.
useCase.subscribe(({ isOpen }, before) => {
  if (before.isOpen && !isOpen) useDraft.setState({ text: null });
});

/** What the editor shows, and what the case is judged by. */
export function useRulesText(): { text: string; applied: string } {
  const applied = useCasework(({ work }) => work.rules);
  return { text: useDraft((draft) => draft.text) ?? applied, applied };
}

export function setDraft(text: string | null): void {
  useDraft.setState({ text: text === useCasework.getState().work.rules ? null : text });
}

/** Makes a text the case's rules, if it is valid. Otherwise it returns the first problem, as `line: cause`. */
async function adopt(rules: string): Promise<string | undefined> {
  const [problem] = await rulesService.problems(rules);
  if (problem) return `${problem.line}: ${problem.message}`;
  editCasework('change the rules', () => ({ rules }));
  setDraft(useDraft.getState().text);
  return undefined;
}

export async function applyDraft(): Promise<void> {
  const { text } = useDraft.getState();
  const problem = text === null ? undefined : await adopt(text);
  if (problem) tell(`The rules were not applied. Line ${problem}`);
}

/** With the line ends that the editor gives back, so that an untouched file does not count as changed. */
export async function textOfFile(file: Blob): Promise<string> {
  return (await file.text()).replace(/\r\n?/g, '\n');
}

/** Only a key of the top level counts: a log may well quote a rules file, and must not be obeyed. */
function isRulesFile(text: string): boolean {
  if (!text.includes('tracebind_rules')) return false;
  const body = text.replace(/^(?: *#.*|---)$/gm, '');
  const isYaml = /^\s*(?:settings|hypotheses):/.test(body) || /^[\s{]*["']?tracebind_rules\b/.test(body);
  return isYaml || 'tracebind_rules' in asObject(tryParseJson(text));
}

/** Applies the rules file among dropped files, and returns the others. */
export async function takeRules(
  inputs: readonly Input[],
  mayBeOne: (input: Input) => boolean,
): Promise<Input[]> {
  const logs: Input[] = [];
  const files: [string, string][] = [];
  for (const input of inputs) {
    const text = mayBeOne(input) && input.handle instanceof Blob ? await textOfFile(input.handle) : '';
    if (isRulesFile(text)) files.push([input.name, text]);
    else logs.push(input);
  }
  if (files.length > 1) tell('A case has one rules file. There were several, so none was applied.', 'error');
  else if (files.length === 1) {
    const [[name, text]] = files;
    const problem = await adopt(text);
    if (!problem) tell(`The rules in ${quote(name)} now judge the case.`);
    else {
      tell(`The rules in ${quote(name)} were not applied. Line ${problem}`, 'error');
      setDraft(useDraft.getState().text ?? text);
    }
  }
  return logs;
}
