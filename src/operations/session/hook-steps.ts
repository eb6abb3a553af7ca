import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { HookEvent } from '../../core/assistants/event';
import { CONTEXT_BYTES } from '../../core/assistants/event';
import { HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { parseDocument } from '../../core/document/parse';
import { quietly } from '../../core/errors';
import type { Observed, Ran } from '../../core/record/observed';
import { continuationText } from '../../core/session/continuation';
import { summarise } from '../../core/session/summary';
import { shortHash } from '../../core/text/hash';
import { toCodeSpan } from '../../core/text/inline';
import { redact } from '../../core/text/secrets';
import { flatten, shorten } from '../../core/text/words';
import { noteDelivery } from '../../io/agent-state';
import { readCapture } from '../../io/captures';
import { type ContinuationNote, storeContinuation } from '../../io/continuations';
import { peekProjectFile } from '../../io/files';
import { readJournal } from '../../io/journal';
import { isOnPath, launcherPath } from '../../io/launcher';
import { handshakeNames, locate, type Location } from '../../io/location';
import { isCrewFile, openProject } from '../../io/project';
import { pruneState } from '../../io/store/state';
import { capture } from '../threads/capture';
import { contradictionLine } from '../threads/completion';
import type { Context } from '../operation';
import { sessionStyle } from '../profile/style';
import { placeOf } from '../project/place';
import { findSession } from '../project/session-id';
import { boot } from './boot';
import { close } from './close';
import { continuationFor } from './end';
import { type HookSession, sourceOf } from './hook-state';
import { endTurn } from './turn';

export { isCrewFile } from '../../io/project';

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

/** Boots, leaving `reserved` bytes free. Only a prompt claims a closing note: a window may be opened and shut again. */
export async function bootSession(
  event: HookEvent,
  before: HookSession,
  reserved: number,
  context: Context,
): Promise<Pick<HookSession, 'file' | 'unclaimed'> & { context: string }> {
  const project = await openProject(context.cwd, context);
  const goesOn = before.compacted === true || (event.kind === 'start' && event.source === 'compact');
  const claim = event.kind !== 'start' && !goesOn;
  let shown: string[] | undefined;
  const onContinuations =
    claim || goesOn ? undefined : (texts: readonly string[]) => void (shown = texts.map(shortHash));
  const bytes = Math.max(CONTEXT_BYTES - reserved, CONTEXT_BYTES / 2);
  const booted = await boot(
    { session: event.session, bytes, claim, goesOn, onContinuations, guidance: guidance(context) },
    context,
  );
  quietly(() => {
    noteDelivery(project, event.agent, context.now());
    pruneState(project, 'hookSession');
  });
  return { context: booted.context, file: booted.file, unclaimed: shown && { file: booted.file, shown } };
}

/** Stores the note that this session, and no other, gets back after its compaction. */
export async function noteCompaction({ session: id, agent }: HookEvent, context: Context): Promise<void> {
  const project = await openProject(context.cwd, context);
  const state = readJournal(project);
  const session = findSession(state, id);
  const sentences = [
    'This session was compacted, and goes on.',
    session && summarise({ notes: session.notes, commits: [], files: session.files }),
  ];
  const from = { ...placeOf(project, session?.file ?? project.file), by: agent };
  storeContinuation(
    project,
    { session: id },
    continuationFor(project, state, from, sentences.filter(Boolean).join(' ')),
  );
}

/** Gives a line for the user when the record contradicts the turn's report. */
export async function finishTurn(
  event: HookEvent & { kind: 'turn-end' },
  before: HookSession,
  context: Context,
): Promise<string | undefined> {
  const { request, report, ending = 'finished' } = event;
  const acts: Observed[] = [
    ...(request && before.asked === undefined ? [{ kind: 'said', text: request, fromHook: true } as const] : []),
    ...(before.files ? [{ kind: 'changed', files: before.files } as const] : []),
    ...(report ? [{ kind: 'replied', text: report } as const] : []),
    { kind: 'ended', ending },
  ];
  const taken = await endTurn({ ...sourceOf(event), acts, since: before.asked ?? before.booted?.at }, context);
  const reply = report ?? taken?.acts.findLast((act) => act.kind === 'replied')?.text;
  return reply && contradictionLine(await openProject(context.cwd, context), event.session, reply);
}

export async function captureRun(event: HookEvent, ran: Ran, location: Location, context: Context): Promise<void> {
  await capture(location, sourceOf(event), [{ kind: 'ran', ...ran }], context);
}

export async function endSession(event: HookEvent, before: HookSession, context: Context): Promise<void> {
  // An interrupted turn has no end of its own, and a transcript may have been written too late for its turn's end.
  const known = readCapture(locate(context.cwd, isCrewFile), event.session);
  if (known)
    await endTurn(
      { ...sourceOf(event), acts: [], since: known.busy ? before.asked : undefined, closes: true },
      context,
    );
  await close({ session: event.session, automatic: true }, context);
}

export function lateNoteLines(
  notes: readonly ContinuationNote[],
  session: string,
  branch: string | undefined,
  context: Context,
): string[] {
  if (sessionStyle(context, session).memory === 'fresh-start') return [];
  return notes.slice(-3).map(({ text }) => {
    const told = flatten(redact(continuationText(parseDocument(text), branch).join('\n')));
    return `Another session has closed since this one started${told ? `: ${shorten(told, 600)}` : '.'} \`handshake handover\` has where its work stands.`;
  });
}

function guidance(context: Context): string[] {
  const launcher = launcherPath(context.home);
  const where = !isOnPath(context) && existsSync(launcher) ? ` The command is at ${toCodeSpan(launcher)}.` : '';
  return [
    'The session is saved by itself. A task or decision that should last goes into the handshake through the `note` tool, ' +
      `or \`handshake note task|done|decision|blocked|park TEXT\`.${where}`,
  ];
}
