import { basename, dirname, join } from 'node:path';
import type { PlanStep } from '../../core/record/model';
import type { CheckRun, Handover, Plan } from '../../core/threads/model';
import { flatten, shorten } from '../../core/text/words';
import type { HandedOver } from '../../operations/threads/handover';
import { type Act, type Content, group, NOTHING, open, type Row, since, titleOf, unmarked } from './row';

const SHOW: Act = { command: 'handshake.handover' };
const IN_CHAT: Act = {
  command: 'workbench.action.chat.open',
  argument: { query: '@handshake Please continue the work in the handover.', isPartialQuery: true },
};
const MOST_FILES = 30;

/** The handover: the goal, what is open, and the assistants that can take it from here. */
export function nowContent(
  { handover, thread, context, root }: HandedOver,
  assistants: readonly string[],
  now: Date,
): Content {
  if (context === '') return NOTHING;
  const continuing = assistants.map((assistant): Row => ({
    label: `Continue in ${titleOf(assistant)}`,
    tooltip: `Start ${titleOf(assistant)} on this handover.`,
    icon: 'play',
    color: 'debugIcon.startForeground',
    click: assistant === 'chat' ? IN_CHAT : { operation: 'resume', input: { assistant, noHistory: true } },
  }));
  if (!handover)
    return { rows: [{ label: 'A handover came with this branch', icon: 'git-branch', click: SHOW }, ...continuing] };

  const goal = handover.goal ?? handover.requests.at(-1)?.text;
  const head = {
    message: goal && shorten(flatten(unmarked(goal)), 160),
    description: `${titleOf(handover.by)}, ${since(handover.at, now)}`,
  };
  if (thread?.state === 'merged')
    return { ...head, rows: [{ label: 'This work has been merged', icon: 'git-merge', click: SHOW }] };
  const files = handover.files.slice(0, MOST_FILES).map((path) => fileRow(root, path));
  return {
    ...head,
    rows: [
      ...workRows(handover, goal, now).map((row) => ({ click: row.children?.length ? undefined : SHOW, ...row })),
      ...continuing,
      ...group(
        { label: 'Files', icon: 'files', description: String(handover.files.length), collapsed: files.length > 5 },
        files,
      ),
    ],
  };
}

export function fileRow(root: string, path: string): Row {
  const file = join(root, path);
  const description = dirname(path) === '.' ? undefined : dirname(path);
  return { key: path, label: basename(path), description, tooltip: path, file, click: open(file) };
}

const ENDINGS: Partial<Record<Handover['ending'], Row>> = {
  open: { label: 'At work, or stopped in mid-turn', icon: 'ellipsis' },
  interrupted: { label: 'You interrupted the last turn', icon: 'debug-stop' },
  error: { label: 'An error cut the last turn off', icon: 'warning', color: 'list.warningForeground' },
};

/** What needs the user comes first, since the pane may have room for a few rows only. */
function workRows(
  { requests, ending, plan, checks, questions, report }: Handover,
  goal: string | undefined,
  now: Date,
): Row[] {
  const request = requests.at(-1)?.text;
  const quoted = (text: string, what: string): Row => ({
    label: shorten(flatten(unmarked(text)), 200),
    tooltip: `${what}\n${shorten(text, 1500)}`,
  });
  const [red, others] = [
    checks.filter(({ passed }) => passed === false),
    checks.filter(({ passed }) => passed !== false),
  ];
  return [
    ...questions.map((text) => ({
      ...quoted(text, 'The assistant waits for your answer:'),
      icon: 'question',
      color: 'list.warningForeground',
    })),
    ...red.map((check) => checkRow(check, now)),
    plan && planRow(plan),
    request !== undefined && request !== goal && { ...quoted(request, 'Your last request:'), icon: 'account' },
    ENDINGS[ending],
    ...others.slice(-2).map((check) => checkRow(check, now)),
    report !== undefined &&
      questions.length === 0 && { ...quoted(report, "The assistant's last words, not verified:"), icon: 'comment' },
  ].flatMap((row) => row || []);
}

const STEP_ICONS = { open: 'circle-large-outline', active: 'arrow-right', done: 'pass' } as const;

function planRow({ steps }: Plan): Row | undefined {
  const step = steps.find(({ state }) => state === 'active') ?? steps.find(({ state }) => state === 'open');
  const toRow = ({ text, state }: PlanStep): Row => ({ label: unmarked(text), icon: STEP_ICONS[state] });
  if (steps.length === 0) return undefined;
  return {
    key: 'plan',
    label: step ? `Step ${steps.indexOf(step) + 1} of ${steps.length}: ${unmarked(step.text)}` : 'Every step is done',
    icon: 'checklist',
    collapsed: true,
    children: steps.map(toRow),
  };
}

function checkRow({ command, passed, tally, failing, errors, changedSince, at }: CheckRun, now: Date): Row {
  const result = tally ?? (passed === undefined ? 'result not known' : passed ? 'passed' : 'failed');
  const description = changedSince ? `${result}, before later edits` : result;
  const look =
    passed === false
      ? { icon: 'error', color: 'testing.iconFailed' }
      : passed && !changedSince
        ? { icon: 'pass', color: 'testing.iconPassed' }
        : { icon: 'history' };
  return {
    label: shorten(flatten(command), 80),
    description,
    tooltip: [command, `${description}; ran ${since(at, now)}`, ...errors].join('\n'),
    ...look,
    collapsed: failing.length > 3,
    children: failing.map((name) => ({ label: name, icon: 'close', color: 'testing.iconFailed' })),
  };
}
