import { HANDSHAKE_FORMAT } from '../document/frontmatter';
import type { Document } from '../document/model';
import { toStamp } from '../document/stamp';
import type { Task, TaskList } from '../document/tasks';
import { toInline } from '../text/inline';

export interface Continuation {
  readonly at: Date;
  readonly by: string;
  readonly branch?: string;
  readonly summary: string;
  readonly tasks: readonly Task[];
  readonly critical: readonly string[];
}

/** A continuation note with its five parts. */
export function writeContinuation({ at, by, branch, summary, tasks, critical }: Continuation): string {
  const listed = (list: TaskList, suffix = '') =>
    tasks.filter((task) => task.list === list).map(({ text }) => `- [ ] ${toInline(text)}${suffix}`);
  const parts = {
    'Last session': [toInline(summary)],
    'In flight': [...listed('inflight'), ...listed('blocked', ' (blocked)')],
    'Parking lot': listed('parked'),
    Next: listed('next'),
    'Critical context': critical.map((text) => `- ${toInline(text)}`),
  };
  const fields = { handshake: 'continuation', format: HANDSHAKE_FORMAT, updated: toStamp(at), by: JSON.stringify(by) };
  const frontmatter = Object.entries({ ...fields, ...(branch && { branch: JSON.stringify(branch) }) });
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

/**
 * What a note tells the next session. The lists of a generated note are copies from the handshake, which boot
 * gives as they are now, so only its summary is repeated. A note that somebody wrote is given whole.
 */
export function continuationText(note: Document): string[] {
  const generated = note.frontmatter?.fields.has('by') && note.frontmatter.fields.has('format');
  const slice = ({ start, end }: { start: number; end: number }) => note.text.slice(start, end).trimEnd();
  return note.blocks
    .filter(({ section, kind }) => kind !== 'rule' && (!generated || section?.named.list === 'history'))
    .map((block, index, blocks) => {
      const opens = !generated && block.section && block.section !== blocks[index - 1]?.section;
      return (opens ? `${block.section.title}:\n` : '') + slice(block.span);
    });
}
