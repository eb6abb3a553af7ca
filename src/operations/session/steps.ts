import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONTEXT_BYTES } from '../../core/assistants/event';
import { HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { parseDocument } from '../../core/document/parse';
import { quietly } from '../../core/errors';
import { DEFAULTS } from '../../core/config/model';
import { reportOf } from '../../core/record/acts';
import { listPart } from '../../core/session/boot-context';
import { partsOf } from '../../core/session/boot-parts';
import { fitToBudget } from '../../core/session/budget';
import { continuationText } from '../../core/session/continuation';
import { onlyNamesThread, summarise } from '../../core/session/summary';
import { shortHash } from '../../core/text/hash';
import { toCodeSpan, toQuoted } from '../../core/text/inline';
import { redact } from '../../core/text/secrets';
import { flatten, shorten } from '../../core/text/words';
import { noteDelivery } from '../../io/agent-state';
import { type ContinuationNote, storeContinuation } from '../../io/continuations';
import { peekProjectFile } from '../../io/files';
import { readJournal } from '../../io/journal';
import { isOnPath, launcherPath } from '../../io/launcher';
import { handshakeNames, type Location } from '../../io/location';
import { isCrewFile, openProject, tryLoadDocument } from '../../io/project';
import { logOf } from '../../io/record/log';
import { findCard } from '../../io/threads/cards';
import type { Answer, Call } from '../feature';
import { lessonPart } from '../memory/lesson-start';
import { ruleParts } from '../rules/boot-parts';
import { reviewReply } from '../profile/review';
import { withThreads } from '../threads/view';
import { contradictionLine } from '../threads/completion';
import { expireDaily } from '../memory/keep';
import { indexSessions } from '../memory/search';
import type { Context } from '../operation';
import { sessionStyle } from '../profile/style';
import { placeOf } from '../project/place';
import { findSession } from '../project/session-id';
import { boot } from './boot';
import { close } from './close';
import { continuationFor } from './end';
import { endTurn } from './turn';

const SUBAGENT = { tokens: 700, time: 1000 };

/** Milliseconds at a session's end. `recall` indexes what is left. */
const INDEXING = 300;

/** Whether hooks act here: the project has a handshake, or is connected. */
export function takesPart({ root }: Location): boolean {
  return (
    handshakeNames(root).some((name) => isCrewFile(root, name)) ||
    existsSync(join(root, '.handshake', 'HANDSHAKE.md')) ||
    Object.values(HOOK_FILES).some((path) => LAUNCHER_MARK.test(peekProjectFile(root, path) ?? ''))
  );
}

export async function crewFile(context: Context): Promise<string> {
  return (await openProject(context.cwd, context)).file;
}

/** Only a prompt claims a closing note: a window may be opened and shut again. */
export async function bootSession({ event, before, context }: Call, room: number): Promise<Answer> {
  const project = await openProject(context.cwd, context);
  const goesOn = before.compacted === true || (event.kind === 'start' && event.source === 'compact');
  const claim = event.kind !== 'start' && !goesOn;
  let shown: string[] | undefined;
  const onContinuations =
    claim || goesOn ? undefined : (texts: readonly string[]) => void (shown = texts.map(shortHash));
  const bytes = Math.max(room, CONTEXT_BYTES / 3);
  const work = goesOn ? 'own' : 'brief';
  let passed: readonly string[] = [];
  const onLessons = (keys: readonly string[]) => void (passed = keys);
  const prompt = event.kind === 'prompt' ? event.text : undefined;
  const booted = await boot(
    { session: event.session, prompt, bytes, claim, work, onContinuations, onLessons, guidance: guidance(context) },
    context,
  );
  quietly(() => noteDelivery(project, event.agent, context.now()));
  const reason = goesOn ? 'the context was compacted' : 'the session began';
  return { offers: [{ text: booted.context, reason, block: true }], passed, booted: { file: booted.file, shown } };
}

/** A subagent starts without the boot context, so it gets the rules and what its work is part of. */
export async function briefSubagent({ event, context }: Call): Promise<Answer> {
  const project = await withThreads(await openProject(context.cwd, context), SUBAGENT.time);
  const card = findCard(project, logOf(project, event.session).head.thread ?? '');
  const own = [...(await ruleParts(project, DEFAULTS.budget.tokens)), (await lessonPart(project)).part];
  const document = tryLoadDocument(project, project.file).loaded?.document;
  const goal = listPart('The work that this is part of', card?.goal ? [`${card.id}: ${toQuoted(card.goal)}`] : []);
  const parts = [goal, ...(document ? [partsOf(document).rules, partsOf(document).critical] : []), ...own];
  if (parts.every(({ units }) => units.length === 0)) return {};
  const { context: text } = fitToBudget('# Handshake: for a subagent', parts, SUBAGENT, project.file);
  return { offers: [{ text, reason: 'a subagent began', block: true }] };
}

/** Stores the note that this session, and no other, gets back after its compaction. */
export async function noteCompaction({ event: { session: id, agent }, context }: Call): Promise<void> {
  const project = await openProject(context.cwd, context);
  const state = readJournal(project);
  const session = findSession(state, id);
  const sentences = [
    'This session was compacted, and goes on.',
    session && summarise({ notes: session.notes, commits: [] }),
  ];
  const from = { ...placeOf(project, session?.file ?? project.file), by: agent };
  storeContinuation(
    project,
    { session: id },
    continuationFor(project, state, from, sentences.filter(Boolean).join(' ')),
  );
}

/** Gives a line for the user when the record contradicts the turn's report. */
export async function finishTurn({ event, before, client, log, context }: Call): Promise<string | undefined> {
  const project = await openProject(context.cwd, context);
  const { turns } = await endTurn(project, log, before.asked ?? before.booted?.at);
  const last = turns.at(-1);
  const reply = last && reportOf(last);
  if (!reply) return undefined;
  if (!client.isChat) await reviewReply(context, event.session, { reply, prompt: last.request?.text });
  return contradictionLine(project, event.session, reply);
}

export async function endSession({ event, before, client, log, context }: Call): Promise<void> {
  // An interrupted turn has no end of its own, and a transcript may have been written too late for its turn's end.
  const project = await openProject(context.cwd, context);
  await endTurn(project, log, before.busy ? before.asked : undefined);
  if (!client.isChat) await close({ session: event.session, automatic: true }, context);
  await expireDaily(project, context.now());
  await indexSessions(project, { budget: INDEXING });
}

export function lateNoteLines({ event, log, context }: Call, notes: readonly ContinuationNote[]): string[] {
  if (sessionStyle(context, event.session).memory === 'fresh-start') return [];
  return notes.slice(-3).flatMap(({ text }) => {
    const told = flatten(redact(continuationText(parseDocument(text), log.head.branch || undefined).join('\n')));
    if (told === '' || onlyNamesThread(told)) return [];
    return `Another session has closed since this one started: ${shorten(told, 600)}`;
  });
}

function guidance(context: Context): string[] {
  const launcher = launcherPath(context.home);
  const where = !isOnPath(context) && existsSync(launcher) ? ` The command is at ${toCodeSpan(launcher)}.` : '';
  return [
    `The session is saved by itself. For what should last, use the \`note\` tool or \`handshake note task|done|decision TEXT\`.${where}`,
  ];
}
