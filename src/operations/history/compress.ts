import type { Block, Document } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { HandshakeError } from '../../core/errors';
import { planCompression, type Reason } from '../../core/history/compress';
import { moveOut } from '../../core/history/move';
import { ancestry, isPast } from '../../core/history/past';
import { redactLines } from '../../core/text/secrets';
import { countTokens } from '../../core/text/tokens';
import { dayOf } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { loadDocument, memberFile, missingError, structureError } from '../../io/project';
import { PLAIN } from '../format';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { moveToArchive } from './archive';
import type { Compressed, Size } from './compressed';
import { describeCompression } from './render';
import { lineBudget, movesSafely } from './trim';

/** Moves duplicates and history to the archive, once the user has seen the change or said yes beforehand. */
export async function compress(input: { yes?: boolean; as?: string }, context: Context): Promise<Compressed> {
  const project = await projectOf(context);
  const file = input.as === undefined ? project.file : memberFile(project, input.as);
  const document = loadDocument(project, file)?.document;
  if (!document) throw missingError(file);
  const fault = structureError(file, document);
  if (fault) throw fault;

  const budget = lineBudget(project);
  const plan = planCompression(document, budget, dayOf(context.now()));
  const move = moveOut(document, new Set(plan.keys()));
  const result = parseDocument(move.text);
  const safeLines = redactLines(document.text);
  const preview: Compressed = {
    root: project.root,
    file,
    outcome: plan.size > 0 ? 'preview' : 'unchanged',
    budget,
    archive: null,
    before: sizeOf(document),
    after: sizeOf(result),
    reasons: tally(plan),
    removed: move.lines.map((index) => ({ line: index + 1, text: safeLines[index] ?? '' })),
    longest: result.lines.count > budget ? longestSections(result) : [],
  };
  if (plan.size === 0) return preview;
  if (!movesSafely(project))
    context.warn(
      'This is not the default branch, or git is in the middle of something, so the move may conflict in a merge.',
    );
  if (!input.yes) {
    const question = `${describeCompression(preview, PLAIN, false)}\n\nMove these lines to the archive?`;
    const isApproved = context.approve
      ? await context.approve({ path: onDisk(project.root, file), before: document.text, after: move.text })
      : (await context.ask?.(question, ['Yes', 'No'], 'No')) === 'Yes';
    if (!isApproved) return preview;
  }
  const archive = await moveToArchive(project, file, context, ({ text }) => {
    if (text === document.text) return move;
    const remedy = 'Run `handshake compress` again; nothing was moved.';
    throw new HandshakeError('changed', { problem: `${file} changed meanwhile.`, remedy, refusal: true });
  });
  return { ...preview, outcome: 'moved', archive: archive ?? null };
}

function sizeOf({ lines, text }: Document): Size {
  return { lines: lines.count, tokens: countTokens(text) };
}

function tally(plan: ReadonlyMap<Block, Reason>): Compressed['reasons'] {
  const totals: Compressed['reasons'] = {};
  for (const reason of plan.values()) totals[reason] = (totals[reason] ?? 0) + 1;
  return totals;
}

function longestSections({ sections, lines }: Document): Compressed['longest'] {
  const sizes = new Map<string, number>();
  for (const [index, section] of sections.entries()) {
    const main = ancestry(section).find(({ level, named }) => level > 1 && named.role !== 'context') ?? section;
    const title = isPast(section) ? 'what still holds in old records' : main.title;
    const next = sections[index + 1];
    const size = (next ? lines.indexOf(next.heading.start) : lines.count) - lines.indexOf(section.heading.start);
    sizes.set(title, (sizes.get(title) ?? 0) + size);
  }
  const all = [...sizes].map(([title, size]) => ({ title, lines: size }));
  return all.sort((a, b) => b.lines - a.lines).slice(0, 3);
}
