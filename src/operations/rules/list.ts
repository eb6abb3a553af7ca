import type { Agent } from '../../core/assistants/names';
import { guardedRules } from '../../core/rules/config';
import { deriveGuard } from '../../core/rules/derive';
import { type Guard, ruleId } from '../../core/rules/guard';
import { ruleItems } from '../../core/rules/section';
import { onDisk } from '../../io/private';
import { type Project, tryLoadDocument } from '../../io/project';
import { timesFired } from '../../io/rules/firings';
import { personalRules } from '../../io/rules/personal';
import type { Context } from '../operation';
import { projectOf } from '../project/open';

export interface ListedRule {
  readonly id: string;
  readonly text: string;
  readonly personal: boolean;
  readonly guard?: Guard;
  /** How often its guard has stopped, asked or warned on this machine. */
  readonly fired: number;
  /** Its line in the handshake. A personal rule has none, and neither has a guard whose sentence is only in the config. */
  readonly line?: number;
  /** It was written by hand, and its words would give a guard. */
  readonly guardable?: true;
}

export interface RuleList {
  readonly rules: readonly ListedRule[];
  /** The assistants whose hooks enforce the guards here. */
  readonly assistants: readonly Agent[];
  /** The handshake's absolute path. */
  readonly path: string;
}

export async function listRules(context: Context): Promise<RuleList> {
  const project = await projectOf(context);
  const { error } = tryLoadDocument(project, project.file);
  if (error) context.warn(error.message);
  const rules = rulesOf(project).map((rule) =>
    rule.line !== undefined && !rule.guard && deriveGuard(rule.text, () => false)
      ? { ...rule, guardable: true as const }
      : rule,
  );
  // A boot reads the rules too, and should not load the parsers of the assistants' settings.
  const { enforcers } = await import('./enforcers');
  return { rules, assistants: enforcers(project), path: onDisk(project.root, project.file) };
}

/** The handshake's rules in their order, then the config's other guards, then the user's own. */
export function rulesOf(project: Project): ListedRule[] {
  const document = tryLoadDocument(project, project.file).loaded?.document;
  const fired = timesFired(project);
  const listed = (text: string, personal: boolean, guard?: Guard) => ({
    id: ruleId(text),
    text,
    personal,
    guard,
    fired: fired(ruleId(text)),
  });
  const guarded = guardedRules(project.config).map(({ text, guard }) => listed(text, false, guard));
  const written = (document ? ruleItems(document) : []).map(({ text, span }): ListedRule => {
    const rule = listed(text, false, guarded.find(({ id }) => id === ruleId(text))?.guard);
    return { ...rule, line: document?.lines.position(span.start).line };
  });
  return [
    ...written,
    ...guarded.filter(({ guard }) => !written.some((rule) => rule.guard === guard)),
    ...personalRules(project).map(({ text, guard }) => listed(text, true, guard)),
  ];
}
