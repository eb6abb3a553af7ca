import { HANDSHAKE_FORMAT } from '../document/frontmatter';
import type { Document } from '../document/model';
import { toStamp } from '../document/stamp';
import type { Task, TaskList } from '../document/tasks';
import { describeRun } from '../threads/lines';
import type { PlanStep } from '../record/model';
import type { Handover } from '../threads/model';
import { toInline, toQuoted } from '../text/inline';
import { shorten } from '../text/words';

export interface Continuation {
  readonly at: Date;
  readonly by: string;
  readonly branch?: string;
  readonly summary: string;
  readonly tasks: readonly Task[];
  readonly critical: readonly string[];
  readonly handover?: Handover;
}

/** A continuation note with its five parts. */
export function writeContinuation({ at, by, branch, summary, tasks, critical, handover }: Continuation): string {
  const quoted = handover && quotedParts(handover, at);
  const listed = (list: TaskList, suffix = '') =>
    tasks.filter((task) => task.list === list).map(({ text }) => `- [ ] ${toInline(text)}${suffix}`);
  const parts = {
    'Last session': [
      ...(summary ? [toInline(summary)] : []),
      ...(quoted ? [...(summary ? [''] : []), ...quoted.last] : []),
    ],
    'In flight': [...listed('inflight'), ...listed('blocked', ' (blocked)'), ...(quoted?.inFlight ?? [])],
    'Parking lot': [...listed('parked'), ...(quoted?.parked ?? [])],
    Next: [...listed('next'), ...(quoted?.next ?? [])],
    'Critical context': [...critical.map((text) => `- ${toInline(text)}`), ...(quoted?.critical ?? [])],
  };
  const fields = { handshake: 'continuation', format: HANDSHAKE_FORMAT, updated: toStamp(at), by: JSON.stringify(by) };
  const frontmatter = Object.entries({
    ...fields,
    ...(branch && { branch: JSON.stringify(branch) }),
    ...(quoted && { quotes: JSON.stringify(quoted.sessions) }),
  });
  return [
    ['---', ...frontmatter.map(([name, value]) => `${name}: ${value}`), '---'].join('\n'),
    '# Continuation note',
    ...Object.entries(parts).flatMap(([title, lines]) => [
      `## ${title}`,
      ...(lines.length > 0 ? [lines.join('\n')] : []),
    ]),
  ]
    .join('\n\n')
    .concat('\n');
}

/** What a handover adds to each part, and the sessions that it quotes, so that `forget` finds the note. */
function quotedParts(handover: Handover, now: Date) {
  const { goal, requests, remarks, report, plan, checks, questions } = handover;
  const item = (lead: string, text: string | undefined) => (text ? [`- ${lead}: ${toQuoted(shorten(text, 500))}`] : []);
  const steps = (wanted: PlanStep['state']) =>
    plan?.steps.filter(({ state }) => state === wanted).map(({ text }) => `- [ ] ${toInline(text)}`) ?? [];
  const latest = requests.at(-1)?.text;
  const lasting = remarks.filter(({ kind }) => kind === 'decision' || kind === 'failed' || kind === 'finding');
  return {
    sessions: [
      ...new Set([handover, ...requests, ...remarks, ...checks, ...(plan ? [plan] : [])].map(({ session }) => session)),
    ],
    last: [
      ...item('Goal', goal),
      ...item('Last request', latest === goal ? undefined : latest),
      ...item('Last report, unverified', report),
    ],
    inFlight: [
      ...steps('active'),
      ...checks.filter(({ passed }) => passed === false).map((run) => `- ${describeRun(run, now)}`),
    ],
    parked: questions.flatMap((text) => item('Waits for the user', text)),
    next: steps('open'),
    critical: lasting
      .toSorted((a, b) => b.weight - a.weight)
      .slice(0, 5)
      .flatMap(({ text }) => item('Unverified', text)),
  };
}

/**
 * What a note tells the next session. The lists of a generated note are copies from the handshake and the
 * handover, which boot gives as they are now, so only its summary is repeated, with a word if it is not from `branch`. A note
 * that somebody wrote is given whole.
 */
export function continuationText(note: Document, branch: string | undefined): string[] {
  const generated = note.frontmatter?.fields.has('by') && note.frontmatter.fields.has('format');
  const own = generated && note.frontmatter?.fields.get('branch')?.value;
  const where = typeof own === 'string' && own !== branch ? 'On another branch: ' : '';
  const slice = ({ start, end }: { start: number; end: number }) => note.text.slice(start, end).trimEnd();
  return note.blocks
    .filter(
      ({ section, kind, item }) => kind !== 'rule' && (!generated || (section?.named.list === 'history' && !item)),
    )
    .map((block, index, blocks) => {
      const opens = !generated && block.section && block.section !== blocks[index - 1]?.section;
      return (opens ? `${block.section.title}:\n` : index === 0 ? where : '') + slice(block.span);
    });
}
