import { type Agent, AGENT_TITLES } from '../../core/assistants/names';
import { explainGuard } from '../../core/rules/examples';
import { describeGuard } from '../../core/rules/guard';
import { count } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import type { Added } from './edit';
import type { ListedRule, RuleList } from './list';

export function renderAdded({ rule, assistants, faults }: Added, format: Format): string {
  const where = rule.personal ? 'Kept as your personal rule' : 'Added under Rules';
  const guard = rule.guard
    ? `Its guard ${explainGuard(rule.guard, (text) => format.code(text))}. ${enforcedIn(assistants, format)}`
    : `It has no guard, since it does not plainly forbid a path or a command. ${format.code('--edit GLOB')} or ${format.code('--run COMMAND')} gives it one.`;
  return [`${where} (${rule.id}): ${format.text(rule.text)}`, guard, ...faults.map((fault) => format.text(fault))].join(
    '\n',
  );
}

export function renderRules({ rules, assistants }: RuleList, format: Format): string {
  if (rules.length === 0) return `There are no rules yet. Add one with ${format.code('handshake rule add TEXT')}.`;
  const lines = (personal: boolean) =>
    rules.filter((rule) => rule.personal === personal).map((rule) => ruleLine(rule, format));
  return paragraphs(
    titledList(format, 'Rules', lines(false)),
    titledList(format, 'Your personal rules', lines(true)),
    rules.some(({ guard }) => guard) && enforcedIn(assistants, format),
  );
}

function ruleLine({ id, text, guard, fired, line, personal, guardable }: ListedRule, format: Format): string {
  const notes = [
    guard ? `${describeGuard(guard, (part) => format.code(part))}; fired ${count(fired, 'time')}` : 'not guarded',
    guardable && `${format.code('handshake rule add')} with its text would guard it`,
    !personal && line === undefined && 'only in the config',
  ];
  return `${format.code(id)} ${format.text(text)} (${notes.filter(Boolean).join('; ')})`;
}

function enforcedIn(assistants: readonly Agent[], format: Format): string {
  return assistants.length > 0
    ? `Guards hold in ${assistants.map((agent) => AGENT_TITLES[agent]).join(', ')} and @handshake.`
    : `Guards hold only in @handshake until you run ${format.code('handshake connect')}.`;
}
