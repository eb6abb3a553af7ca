import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Agent } from '../../core/assistants/names';
import { CONFIG_VERSION } from '../../core/config/model';
import type { Document } from '../../core/document/model';
import { HandshakeError } from '../../core/errors';
import { withGuard, withoutGuard } from '../../core/rules/config';
import { deriveGuard, stoppedAgainstRule } from '../../core/rules/derive';
import { type Guard, type GuardAction, oneOrMore, ruleId } from '../../core/rules/guard';
import { withoutRule, withRule } from '../../core/rules/section';
import { encode } from '../../core/text/encoding';
import { isInside, readProjectFile, relativePath, replaceFile, resolveInside } from '../../io/files';
import { configPath, type Project, structureError } from '../../io/project';
import { allowOnce } from '../../io/rules/firings';
import { changePersonalRules } from '../../io/rules/personal';
import { createFile, editFile, withProjectLock } from '../../io/writer';
import type { Context } from '../operation';
import { ensureCrewFile } from '../project/create';
import { cleanText } from '../project/note-text';
import { projectOf } from '../project/open';
import { compileGuard, guardFaults } from './compile';
import { enforcers } from './enforcers';
import { type ListedRule, rulesOf } from './list';
import { decideSaid, placeName } from './said';

export interface RuleInput {
  readonly text: string;
  readonly edit?: readonly string[];
  readonly run?: readonly string[];
  readonly action?: GuardAction;
  readonly personal?: boolean;
}

export interface Added {
  readonly rule: ListedRule;
  /** The assistants whose hooks enforce guards here. */
  readonly assistants: readonly Agent[];
  /** What keeps its guard from holding as the rule says. */
  readonly faults: readonly string[];
}

/**
 * Writes a rule under Rules and its guard into the config, or keeps both personal. A known rule keeps its guard, unless
 * that is faulty or the input gives another.
 */
export async function addRule(input: RuleInput, context: Context): Promise<Added> {
  const text = cleanText(input.text, context);
  const id = ruleId(text);
  const project = await projectOf(context);
  const known = rulesOf(project).find((rule) => rule.id === id);
  const guard = guardFor(text, input, known?.guard, project, context);
  if (input.personal) {
    await changePersonalRules(project, (rules) => [
      ...rules.filter((rule) => ruleId(rule.text) !== id),
      { text, guard },
    ]);
  } else {
    const change: ConfigChange = (config, path) => {
      const without = withoutGuard(config, id, path);
      return guard ? withGuard(without, text, guard, path) : without;
    };
    await editBoth(project, text, (guard ?? (known?.personal ? undefined : known?.guard)) ? change : undefined);
    await changePersonalRules(project, (rules) => rules.filter((rule) => ruleId(rule.text) !== id));
  }
  const fields = input.personal ? { retired: context.now().toISOString() } : { written: placeName(project) };
  await decideSaid(project, text, fields);
  const after = await projectOf(context);
  const rule = rulesOf(after).findLast((each) => each.id === id);
  if (!rule) throw new Error('The rule was not written.');
  const before = guardFaults(project);
  return {
    rule,
    assistants: enforcers(project),
    faults: guardFaults(after).filter((fault) => !before.includes(fault)),
  };
}

export async function removeRule({ id }: { id: string }, context: Context): Promise<{ rule: ListedRule }> {
  const project = await projectOf(context);
  const rule = ruleWith(id, project);
  if (!rule.personal) {
    const change: ConfigChange = (config, path) => (rule.guard ? withoutGuard(config, rule.id, path) : config);
    tryOnConfig(project, change);
    if (rule.line !== undefined) await editRules(project, (document) => withoutRule(document, rule.id));
    await editConfig(project, change);
  }
  await changePersonalRules(project, (rules) => rules.filter(({ text }) => ruleId(text) !== rule.id));
  await decideSaid(project, rule.text, {
    retired: context.now().toISOString(),
    written: undefined,
    offered: undefined,
  });
  return { rule };
}

export async function allowRule({ id }: { id: string }, context: Context): Promise<{ rule: ListedRule }> {
  const project = await projectOf(context);
  const rule = ruleWith(id, project);
  if (!rule.guard) {
    const problem = `"${rule.text}" has no guard, so it stops nothing.`;
    throw new HandshakeError('no-guard', { problem, remedy: 'There is nothing to allow.', refusal: true });
  }
  await allowOnce(project, { id: rule.id }, context.now());
  return { rule };
}

function ruleWith(id: string, project: Project): ListedRule {
  const rule = rulesOf(project).find((each) => each.id === id.trim().toLowerCase() || each.id === ruleId(id));
  if (rule) return rule;
  const remedy = 'Run `handshake rule list` for the ids.';
  throw new HandshakeError('no-rule', { problem: `There is no rule "${id}".`, remedy, refusal: true });
}

function guardFor(
  text: string,
  input: RuleInput,
  known: Guard | undefined,
  { root }: Project,
  context: Context,
): Guard | undefined {
  const refuse = (problem: string, remedy: string) => new HandshakeError('usage', { problem, remedy });
  const fromRoot = (glob: string) =>
    isAbsolute(glob) && isInside(root, glob) ? `./${relativePath(root, glob)}` : glob;
  const edit = oneOrMore((input.edit ?? []).map((glob) => fromRoot(cleanText(glob, context))));
  const run = oneOrMore((input.run ?? []).map((command) => cleanText(command, context)));
  if (input.run?.some((command) => /[|;&<>]/.test(command)))
    throw refuse(
      '--run takes one program and its words, with no pipe or redirection.',
      'Give --run once for each command.',
    );
  const derived = deriveGuard(text, (path) => existsSync(join(root, path)));
  const guard =
    edit || run
      ? { edit, run, action: derived?.action ?? 'deny' }
      : known && !stoppedAgainstRule(text, known)
        ? known
        : derived;
  if (!guard && input.action)
    throw refuse(
      'The rule names no path or command that --action could apply to.',
      'Add --edit GLOB or --run COMMAND.',
    );
  try {
    compileGuard({ text, guard });
  } catch (error) {
    throw refuse(
      `The glob cannot be used: ${error instanceof Error ? error.message : String(error)}`,
      'Give one such as "db/**/*.sql".',
    );
  }
  return guard && { ...guard, action: input.action ?? guard.action };
}

type ConfigChange = (text: string, path: string) => string;

/**
 * Both changes are tried first, so that a fault in either file leaves both as they were. The guard is written before
 * its rule: it holds the sentence too, so an interruption leaves a rule that works.
 */
async function editBoth(project: Project, text: string, change: ConfigChange | undefined): Promise<void> {
  const path = configPath(project.root);
  if (change) tryOnConfig(project, change);
  await ensureCrewFile(project, project.file);
  await editRules(project, (document) => document.text);
  if (change && !(await createFile(project, path, change(`version: ${CONFIG_VERSION}\n`, path))))
    await editConfig(project, change);
  await editRules(project, (document) => withRule(document, text));
}

function tryOnConfig({ root }: Project, change: ConfigChange): void {
  change(readProjectFile(root, configPath(root))?.text ?? '', configPath(root));
}

export function editRules(project: Project, change: (document: Document) => string): Promise<boolean> {
  return editFile(project, project.file, ({ path, document }) => {
    const fault = structureError(path, document);
    if (fault) throw fault;
    return change(document);
  });
}

function editConfig(project: Project, change: ConfigChange): Promise<void> {
  const path = configPath(project.root);
  return withProjectLock(project, () => {
    const file = readProjectFile(project.root, path);
    const text = file && change(file.text, path);
    if (file && text !== undefined && text !== file.text)
      replaceFile(resolveInside(project.root, path), encode(text, file.encoding), file.mode);
  });
}
