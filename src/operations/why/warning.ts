import type { Offer } from '../../core/record/entries';
import { markOf, marksOf } from '../../core/record/marks';
import { toCodeSpan, toQuoted } from '../../core/text/inline';
import { ago, shorten } from '../../core/text/words';
import { type Story, storyOf } from '../../core/why/story';
import type { Difference, Undoing } from '../../core/why/undoing';
import { isAskedFor, isDeliberate, isUndone, requestsInHand, tellingLines } from '../../core/why/worth';
import { git } from '../../io/git';
import { openProject, type Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import { findCard } from '../../io/threads/cards';
import { Fates } from '../../io/threads/fate';
import { BranchNames } from '../../io/threads/branches';
import type { Call } from '../feature';

export interface Suspect {
  readonly undoing: Undoing;
  readonly edit: Difference;
  /** What the same call writes into other files. */
  readonly elsewhere: readonly string[];
  readonly key: string;
}

const MOST = { suspects: 3, searched: 20, milliseconds: 1500 };
const QUOTED = 220;

/** At most one warning, for the latest decision that the edit really undoes. */
export async function warningFor(suspects: readonly Suspect[], { log, location, context }: Call): Promise<Offer[]> {
  const likely = suspects.filter(({ undoing, edit }) => isUndone(undoing, tellingLines(undoing), edit));
  if (likely.length === 0) return [];
  const { turns, head } = sessionIn(log);
  const requests = requestsInHand(turns);
  // Without the user's words, nothing shows that they have not asked for this.
  if (requests.length === 0) return [];
  const project = await openProject(location.root, context);
  for (const { undoing, edit, elsewhere, key } of likely.slice(0, MOST.suspects)) {
    const { change } = undoing;
    // The model has seen its own session's work, until that is compacted.
    const hasSeen =
      change.session === head.session &&
      !turns.some(({ acts }) => acts.some(({ kind, at }) => kind === 'compacted' && at > change.at));
    if (hasSeen || isAskedFor(requests, undoing, edit)) continue;
    const lines = await onlyHere(project, change.path, tellingLines(undoing), elsewhere);
    if (!isUndone(undoing, lines, edit)) continue;
    const story = storyOf(sessionIn(logOf(project, change.session)), change, lines.join('\n'));
    if (!story?.request || turns.at(-1)?.thread === story.thread || !isDeliberate(change, story, lines)) continue;
    const card = findCard(project, story.thread);
    const fate = card && (await new Fates(project).of(card, new BranchNames(project.repository).now(card)));
    if (!fate || ['discarded', 'reverted', 'stashed'].includes(fate.is)) continue;
    const text = warningOf(undoing, lines, story, context.now());
    return [{ text, keys: [key], reason: 'an edit undoes a decision' }];
  }
  return [];
}

/** A line that another file has is a common one, or is being moved. Where git does not answer in time, none is left. */
async function onlyHere(project: Project, path: string, lines: readonly string[], elsewhere: readonly string[]) {
  const patterns = lines.slice(0, MOST.searched);
  const args = ['grep', '-I', '-h', '-F', '--untracked', '-f', '-', '--', `:(exclude,literal)${path}`, ':!*.md'];
  const options = { input: patterns.join('\n'), accept: [1], timeout: MOST.milliseconds };
  const found = project.repository ? await git(project, args, options) : '';
  const marks = marksOf([found, ...elsewhere].join('\n'));
  return found === undefined ? [] : patterns.filter((line) => !marks.has(markOf(line) ?? ''));
}

/** The model reads it with the edit's result, so it speaks of an edit that has been made. */
function warningOf({ change, kind }: Undoing, lines: readonly string[], story: Story, now: Date): string {
  const quote = (text: string) => toQuoted(shorten(text, QUOTED));
  const line = toCodeSpan(shorten(lines[0] ?? '', 100)) + (lines.length > 1 ? ' and more' : '');
  const [does, did] = kind === 'puts-back' ? ['puts back', 'removed'] : ['takes out', 'added as a fix'];
  const when = ago(now.getTime() - Date.parse(change.at));
  const said = story.reason ?? (story.report.length <= QUOTED && story.report);
  return [
    `This edit of ${toCodeSpan(change.path)} ${does} ${line}, which thread ${story.thread} ${did} ${when}.`,
    `The user had asked: ${quote(story.request)}${story.answer ? `, and then ${quote(story.answer.text)}` : ''}.`,
    said && `The assistant said then: ${quote(said)}.`,
    'The user may not know that it has been reversed.',
  ]
    .filter(Boolean)
    .join(' ');
}
