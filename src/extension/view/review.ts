import { basename, join } from 'node:path';
import { titleOf } from '../../core/assistants/names';
import { CODES } from '../../core/check/codes';
import { explainGuard } from '../../core/rules/examples';
import { shortHash } from '../../core/text/hash';
import { count } from '../../core/text/words';
import { onDisk } from '../../io/private';
import type { Report } from '../../operations/check/check';
import type { Crew } from '../../operations/crew/crew';
import type { Proposal } from '../../operations/review/source';
import { type Content, open, type Row, unmarked } from './row';

export interface ToReview {
  readonly proposals: readonly Proposal[];
  readonly report: Report | undefined;
  readonly crew: Crew | undefined;
  /** The keys of the collisions that the user has dismissed. */
  readonly dismissed: readonly string[];
}

/** All that waits for the user's yes or no, the most pressing first. */
export function reviewContent({ proposals, report, crew, dismissed }: ToReview): Content {
  const rows = [
    ...(crew ? collisionRows(crew) : []).filter(({ key = '' }) => !dismissed.includes(key)),
    ...(report ? claimRows(report) : []),
    ...proposals.map(proposalRow),
  ];
  const badge = { value: rows.length, tooltip: `${count(rows.length, 'item')} to review` };
  return { rows, badge: rows.length > 0 ? badge : undefined };
}

const KINDS: Readonly<Record<Proposal['kind'], { name: string; icon: string }>> = {
  rule: { name: 'New rule', icon: 'law' },
  lesson: { name: 'Lesson', icon: 'lightbulb' },
  task: { name: 'New task', icon: 'tasklist' },
  done: { name: 'Looks finished', icon: 'pass' },
  decision: { name: 'Decision', icon: 'milestone' },
  question: { name: 'Open question', icon: 'question' },
};

/** Why it is proposed, and what accepting it would set. */
export function evidenceFor({ evidence, guard }: Proposal): string[] {
  return [evidence, ...(guard ? [`Once accepted, its guard ${explainGuard(guard, String)}.`] : [])];
}

function proposalRow(proposal: Proposal): Row {
  const { id, kind, text } = proposal;
  const { name, icon } = KINDS[kind];
  return {
    key: id,
    label: unmarked(text),
    description: name.toLowerCase(),
    tooltip: [`${name}: ${text}`, ...evidenceFor(proposal)].join('\n'),
    icon,
    actions: {
      accept: { operation: 'review accept', input: { id } },
      ...(kind === 'rule' && { acceptPersonal: { operation: 'review accept', input: { id, personal: true } } }),
      dismiss: { operation: 'review dismiss', input: { id } },
    },
  };
}

function claimRows({ root, files }: Report): Row[] {
  return files.flatMap((file) =>
    file.diagnostics
      .filter(({ code, severity }) => CODES[code].about === 'claim' && severity !== 'info')
      .map(({ message, line, fix }): Row => {
        const path = onDisk(root, file.path);
        const resolveBy = (by: string) => ({
          command: 'handshake.resolveFinding',
          argument: { path, line, message, by },
        });
        return {
          label: unmarked(message),
          description: `${basename(path)}:${line}`,
          tooltip: [
            `No longer true, in ${file.path} on line ${line}:`,
            unmarked(message),
            ...(fix ? [`Fix: ${fix}`] : []),
          ].join('\n'),
          icon: 'warning',
          color: 'list.warningForeground',
          click: open(path, line),
          actions: { ...(fix && { fix: resolveBy('fixing') }), dismiss: resolveBy('ignoring') },
        };
      }),
  );
}

function collisionRows({ collisions, sessions }: Crew): Row[] {
  return collisions.map(({ path, sessions: ids }) => {
    const involved = sessions.filter(({ session }) => ids.includes(session));
    // The editor stores it once it is dismissed, where no `forget` reaches.
    const key = shortHash([path, ...ids.toSorted()].join(' '));
    const lines = involved.map(
      ({ assistant, branch, goal }) =>
        `${titleOf(assistant)}${branch ? ` on ${branch}` : ''}${goal ? `: ${goal}` : ''}`,
    );
    const copies = [...new Map(involved.map((session) => [session.worktree, session])).values()]
      .slice(0, 2)
      .map(({ worktree, assistant, branch }) => ({
        worktree,
        name: `${titleOf(assistant)} on ${branch ?? basename(worktree)}`,
      }));
    return {
      key,
      label: `${basename(path)} is changed by ${count(ids.length, 'session')}`,
      description: involved.map(({ assistant }) => titleOf(assistant)).join(', '),
      tooltip: [`More than one session has changed ${path}.`, ...lines].join('\n'),
      icon: 'git-compare',
      color: 'list.warningForeground',
      click:
        copies.length > 1
          ? { command: 'handshake.showCopies', argument: { path, copies } }
          : copies[0] && open(join(copies[0].worktree, path)),
      actions: { dismiss: { command: 'handshake.dismissCollision', argument: { key } } },
    };
  });
}
