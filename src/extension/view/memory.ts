import { titleOf } from '../../core/assistants/names';
import { describeGuard } from '../../core/rules/guard';
import { count, dayOf, listSome } from '../../core/text/words';
import type { ListedLesson } from '../../operations/memory/lessons';
import { evidenceLine } from '../../operations/memory/lessons-index';
import type { Tally } from '../../operations/memory/tally';
import type { GuardsElsewhere } from '../../operations/rules/elsewhere';
import type { ListedRule, RuleList } from '../../operations/rules/list';
import type { ListedSaid } from '../../operations/rules/said-list';
import { type Content, group, open, type Row, unmarked } from './row';

export interface Memory {
  readonly rules: RuleList;
  readonly lessons: readonly ListedLesson[];
  readonly said: readonly ListedSaid[];
  /** The assistants that the project uses or the machine has. */
  readonly assistants: readonly string[];
  readonly elsewhere: readonly GuardsElsewhere[];
  readonly tally: Tally;
}

/** What assistants are told besides the work: rules, the guarded ones first; lessons; and the user's own words. */
export function memoryContent(memory: Memory): Content {
  const { rules, lessons, said, tally } = memory;
  const inOrder = rules.rules.toSorted((a, b) => Number(!a.guard) - Number(!b.guard));
  const sizes = [
    inOrder.length > 0 && count(inOrder.length, 'rule'),
    lessons.length > 0 && count(lessons.length, 'lesson'),
    said.length > 0 && `${said.length} said`,
  ];
  return {
    description: sizes.filter(Boolean).join(', '),
    rows: [
      ...group(
        { label: 'Rules' },
        inOrder.map((rule) => withTally(ruleRow(rule, memory), rule.text, tally)),
      ),
      ...group(
        { label: 'Lessons' },
        lessons.map((lesson) => withTally(lessonRow(lesson), lesson.text, tally)),
      ),
      ...group(
        { label: 'You Said' },
        said.map((each) => withTally(saidRow(each), each.text, tally)),
      ),
    ],
  };
}

function withTally(row: Row, text: string, tally: Tally): Row {
  const { sessions } = tally;
  const times = tally.timesTold(text);
  const line =
    sessions === 0
      ? 'No session has started yet.'
      : `Told in ${times > 0 ? times : 'none'} of the last ${count(sessions, 'session')}.`;
  return {
    ...row,
    description: [row.description, times > 0 && `told ${times}×`].filter(Boolean).join(', '),
    tooltip: `${row.tooltip}\n${line}`,
  };
}

function ruleRow(rule: ListedRule, { rules: { assistants: enforcing, path }, assistants, elsewhere }: Memory): Row {
  const { id, text, personal, guard, fired, line, guardable } = rule;
  const effect = guard && describeGuard(guard, String);
  const lacking = assistants.filter((name) => !enforcing.some((agent) => agent === name));
  const places = elsewhere.filter(({ guarded }) => !guarded.includes(id)).map(({ place }) => place);
  const gaps: Row[] = [
    ...lacking.map((agent) => ({
      label: `Not guarded in ${titleOf(agent)}`,
      tooltip: `${titleOf(agent)} has no hook here that can stop a call.`,
      actions: { connect: { command: 'handshake.connect', argument: { input: { agents: [agent] } } } },
    })),
    ...(places.length > 0
      ? [
          {
            label: `Not guarded on ${listSome(places, 2)} yet`,
            tooltip: `The rule travels with its branch, and has not reached the worktree of ${places.join(', ')}. A personal rule holds in all worktrees at once.`,
          },
        ]
      : []),
  ];
  const holds = [...enforcing.map(titleOf), '@handshake'].join(', ');
  return {
    key: id,
    label: unmarked(text),
    description: [personal && 'only yours', effect].filter(Boolean).join(', '),
    tooltip: [
      text,
      '',
      effect
        ? `Its guard ${effect}, and has fired ${count(fired, 'time')}. It holds in ${holds}.`
        : 'Assistants are told it, and nothing enforces it.',
      ...(personal ? ['It is yours alone, and not in git.'] : []),
    ].join('\n'),
    icon: guard ? 'shield' : 'law',
    color: guard && (gaps.length > 0 ? 'list.warningForeground' : 'charts.green'),
    click: line === undefined ? undefined : open(path, line),
    actions: {
      ...(guardable && { guard: { operation: 'rule add', input: { text } } }),
      ...(guard && guard.action !== 'warn' && { allow: { operation: 'rule allow', input: { id }, announce: true } }),
      remove: { operation: 'rule remove', input: { id }, announce: true },
    },
    children: guard && gaps.map((gap) => ({ ...gap, icon: 'warning', color: 'list.warningForeground' })),
  };
}

function lessonRow(lesson: ListedLesson): Row {
  const { id, text, standing, pinned, sessions, evidence } = lesson;
  const when = standing ? 'It is told at every start.' : 'It is told when the failure happens.';
  return {
    key: id,
    label: unmarked(text),
    description: `failed in ${count(sessions, 'session')}`,
    tooltip: [unmarked(text), '', evidenceLine(lesson), when].join('\n'),
    icon: pinned ? 'pinned' : 'lightbulb',
    actions: {
      ...(!pinned && { pin: { operation: 'lesson pin', input: { id } } }),
      drop: { operation: 'lesson drop', input: { id } },
    },
    collapsed: true,
    children: evidence.map(({ at, by, worked }) => ({
      label: `Failed in ${titleOf(by)} on ${dayOf(new Date(at))}`,
      description: worked && `then ${worked} worked`,
      icon: 'history',
    })),
  };
}

function saidRow({ id, text, sessions, last }: ListedSaid): Row {
  const evidence = `${sessions > 1 ? `in ${sessions} sessions, last ` : ''}on ${dayOf(new Date(last))}`;
  return {
    key: id,
    label: unmarked(text),
    description: `said ${evidence}`,
    tooltip: [text, '', `You said it ${evidence}. It is quoted to assistants until it fades.`].join('\n'),
    icon: 'quote',
    actions: {
      makeRule: { operation: 'rule add', input: { text } },
      drop: { command: 'handshake.dropSaid', argument: { text } },
    },
  };
}
