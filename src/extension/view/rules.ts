import { describeGuard } from '../../core/rules/guard';
import { count } from '../../core/text/words';
import type { ListedRule, RuleList } from '../../operations/rules/list';
import { type Content, open, type Row, titleOf, unmarked } from './row';

/** The rules, the guarded ones first. */
export function rulesContent({ rules, assistants, path }: RuleList): Content {
  const guarded = rules.filter(({ guard }) => guard);
  const where = `It holds in ${[...assistants.map(titleOf), '@handshake'].join(', ')}.`;
  const toRow = ({ id, text, personal, guard, fired, line, guardable }: ListedRule): Row => {
    const effect = guard && describeGuard(guard, String);
    return {
      key: id,
      label: unmarked(text),
      description: [personal && 'only yours', effect].filter(Boolean).join(', '),
      tooltip: [
        text,
        effect
          ? `Its guard ${effect}, and has fired ${count(fired, 'time')}. ${where}`
          : 'Assistants are told it, and nothing enforces it.',
        ...(personal ? ['It is yours alone, and not in git.'] : []),
      ].join('\n'),
      icon: guard ? 'shield' : 'law',
      color: guard && 'testing.iconPassed',
      click: line === undefined ? undefined : open(path, line),
      actions: {
        ...(guardable && { guard: { operation: 'rule add', input: { text } } }),
        ...(guard && guard.action !== 'warn' && { allow: { operation: 'rule allow', input: { id }, announce: true } }),
        remove: { operation: 'rule remove', input: { id }, announce: true },
      },
    };
  };
  return {
    description: guarded.length > 0 ? `${guarded.length} of ${rules.length} guarded` : undefined,
    rows: [...guarded, ...rules.filter(({ guard }) => !guard)].map(toRow),
  };
}
