import { count, listSome, shorten } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { type Format, paragraphs, titledList } from '../format';
import type { Compressed } from './compressed';
import type { Imported } from './import';
import type { Memory, Recalled } from './recall';

const DIFF_LINES = 40;
const MOST_UNPLACED = 10;

export function renderCompressed(result: Compressed, format: Format, { diff = false }: { diff?: boolean }): string {
  const { root, file, outcome, before, archive } = result;
  if (outcome === 'unchanged') {
    const size = `${count(before.lines, 'line')}, ${count(before.tokens, 'token')}`;
    return paragraphs(
      `${format.text(file)} (${size}) has no duplicate or old history to move.`,
      overBudget(result, format),
    );
  }
  return paragraphs(
    describeCompression(result, format, diff),
    archive === null
      ? `Nothing has changed yet. To move these lines to the archive, run ${format.code('handshake compress --yes')}.`
      : `The lines are in ${format.link(archive, onDisk(root, archive))}, where ${format.code('handshake recall')} finds them.`,
  );
}

/** The change, with every line of it or its start, and the size before and after. */
export function describeCompression(result: Compressed, format: Format, whole: boolean): string {
  const { root, file, before, after, reasons, removed, outcome } = result;
  const diff = removed.flatMap(({ line, text }, index) => [
    ...(removed[index - 1]?.line === line - 1 ? [] : [`@@ line ${line} @@`]),
    `-${whole ? text : shorten(text, 120)}`,
  ]);
  const shown = whole ? diff : outcome === 'moved' ? [] : diff.slice(0, DIFF_LINES);
  const kinds = [
    reasons.history && `${count(reasons.history, 'entry', 'entries')} of history`,
    reasons.duplicate && count(reasons.duplicate, 'duplicate'),
    reasons.finished && count(reasons.finished, 'finished task'),
    reasons.decision && count(reasons.decision, 'older decision'),
  ].filter(Boolean);
  const share = Math.round((100 * after.tokens) / before.tokens);
  return paragraphs(
    shown.length > 0 && format.block(shown.join('\n'), 'diff'),
    shown.length > 0 &&
      shown.length < diff.length &&
      `That is the start; ${format.code('handshake compress --diff')} shows every line.`,
    `${outcome === 'moved' ? 'Moved' : 'To move'} out of ${format.link(file, onDisk(root, file))}: ${kinds.join(', ')}.`,
    `- Before: ${before.lines} lines, ${before.tokens} tokens\n- After: ${after.lines} lines, ${after.tokens} tokens (${share}%)`,
    overBudget(result, format),
  );
}

function overBudget({ longest, budget }: Compressed, format: Format): string | false {
  const sections = longest.map(({ title, lines }) => `${format.text(title)} (${count(lines, 'line')})`);
  return (
    sections.length > 0 &&
    `That is over the budget of ${budget} lines. Longest, and yours to cut: ${sections.join(', ')}.`
  );
}

export function renderRecalled({ root, query, total, results }: Recalled, format: Format): string {
  if (total === 0) return `Nothing in the handshake, its archive or past sessions fits "${format.text(query)}".`;
  const origin = ({ path, line, heading, kind, by, thread, state }: Memory) =>
    path === undefined
      ? format.text(thread === undefined ? `${kind}, ${by}` : `${kind}, ${[thread, state].filter(Boolean).join(' ')}`)
      : `${heading ? `${format.text(heading)}, ` : ''}${format.link(`${path}:${line}`, onDisk(root, path), line)}`;
  return paragraphs(
    results.map((memory) => `- ${memory.date}: ${format.text(memory.text)} (${origin(memory)})`).join('\n'),
    total > results.length && `These are the best ${results.length} of ${total}. More words narrow the search.`,
  );
}

export function renderImported(result: Imported, format: Format): string {
  const { root, file, created, sources, linked, added, archived, overflow, unplaced, lines, budget } = result;
  const link = (path: string) => format.link(path, onDisk(root, path));
  const totals = Object.entries(added).map(([title, total]) => `${title}: ${total}`);
  const from = sources.length > 0 ? ` from ${listSome(sources.map(link), 8)}` : '';
  return paragraphs(
    created || totals.length > 0
      ? `${created ? 'Created' : 'Added to'} ${link(file)}${from}. The originals are unchanged.`
      : `${link(file)} needs nothing new${from}.`,
    titledList(format, 'Placed', totals),
    linked.length > 0 && `Linked and not copied, since assistants load them anyway: ${linked.map(link).join(', ')}.`,
    archived.length > 0 &&
      `The rest went to the archive, where ${format.code('handshake recall')} finds it${overflow > 0 ? `: history, and ${count(overflow, 'entry', 'entries')} for which the budget of ${budget} lines had no room` : ''}.`,
    titledList(
      format,
      unplaced.length > MOST_UNPLACED
        ? `Not placed: the first ${MOST_UNPLACED} of ${unplaced.length} sections`
        : 'Not placed',
      unplaced
        .slice(0, MOST_UNPLACED)
        .map(
          ({ path, line, heading }) =>
            `${format.text(heading)} (${format.link(`${path}:${line}`, onDisk(root, path), line)})`,
        ),
    ),
    lines > budget &&
      `It now has ${lines} lines, and its budget is ${budget}: see ${format.code('handshake compress')}.`,
  );
}
