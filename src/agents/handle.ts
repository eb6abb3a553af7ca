import { join } from 'node:path';
import { errorCode } from '../core/errors';
import { mayHoldSecret } from '../core/text/secret-hint';
import { flatten, shorten } from '../core/text/words';
import { ensureAgentFolder, readAgentState, sessionStateName, writeAgentState } from '../io/agent-state';
import { loadBundle } from '../io/bundles';
import { takeContinuations } from '../io/continuations';
import { shortHash } from '../io/files';
import { appendRecords } from '../io/journal';
import type { Location } from '../io/location';
import { withLock } from '../io/lock';
import { currentBranch } from '../io/repository';
import { waitingMessages } from '../operations/modemx/waiting';
import type { Context } from '../operations/operation';
import { hearPrompt } from '../operations/profile/turn';
import type { HookEvent } from './event';
import type * as Events from './events';
import { REQUEST_LENGTH } from './output';
import { admit, type HookSession, type Plan } from './session';

const MOST_HELD = 20;

/** The work that needs the parser or the secret scanners. An ordinary prompt loads none of it. */
export function heavy({ dist }: Context): typeof Events {
  return loadBundle(dist, 'events') as typeof Events;
}

/** Does what an event calls for, and gives the text for the model. A step that fails does not stop the others. */
export async function handle(
  event: HookEvent,
  injects: boolean,
  location: Location,
  context: Context,
): Promise<string> {
  const step = async <T>(work: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await work();
    } catch (error) {
      context.warn(error instanceof Error ? error.message : String(error));
      return undefined;
    }
  };
  const remember = (changes: HookSession) =>
    step(() => changeSession(location, event.session, (session) => Object.assign(session, changes)));
  const plan = await planFor(event, injects, location, context);
  if (!plan) return '';
  const { before } = plan;

  if (plan.storesNote) await step(() => heavy(context).noteCompaction(event, context));
  if (event.kind === 'turn-end') await step(() => heavy(context).endTurn(event, before, context));
  if (event.kind === 'end') await step(() => heavy(context).endSession(event, before, context));

  const lines = [...(before.held ?? [])];
  let { file } = before;
  if (event.kind === 'prompt') {
    lines.push(...((await step(() => hearPrompt(context, event.session, event.text)))?.lines ?? []));
    lines.push(...((await step(() => claimNotes(location, event.session, before, context))) ?? []));
  }
  if (event.kind === 'prompt' || plan.boots) {
    const waiting = (await step(() => waitingMessages({ ...location, environment: context }, event.agent))) ?? [];
    const announced = waiting.length > 0 ? shortHash(waiting.join('\n')) : undefined;
    if (announced !== before.announced) await remember({ announced });
    if (announced !== before.announced && !plan.boots) lines.push(...waiting);
  }
  let text = lines.length > 0 ? ['## Handshake, for this turn', ...lines.map((line) => `- ${line}`)].join('\n') : '';
  if (plan.boots) {
    const booted = await step(() => heavy(context).bootSession(event, before, Buffer.byteLength(text), context));
    if (booted) await remember({ file: (file = booted.file), unclaimed: booted.unclaimed });
    text = [booted?.context, text].filter(Boolean).join('\n\n');
  }
  if (event.kind === 'prompt') await step(() => journalRequest(event, file, location, context));
  if (!injects && event.kind === 'prompt' && lines.length > 0)
    await remember({ held: [...new Set(lines)].slice(-MOST_HELD) });
  return injects ? text : '';
}

/** Where nothing can be remembered, a start still boots, and no later event boots again. */
async function planFor(
  event: HookEvent,
  injects: boolean,
  location: Location,
  context: Context,
): Promise<Plan | undefined> {
  try {
    return await changeSession(location, event.session, (session) =>
      admit(session, event, injects, context.now().getTime()),
    );
  } catch (error) {
    if (errorCode(error) === 'newer-format') throw error;
    context.warn(`The session's state cannot be kept: ${error instanceof Error ? error.message : String(error)}`);
    return { before: {}, storesNote: false, boots: injects && event.kind === 'start' };
  }
}

/** Under a lock, because an assistant runs the hooks of one event side by side. */
function changeSession<T>(location: Location, id: string, change: (session: HookSession) => T): Promise<T> {
  const folder = ensureAgentFolder(location);
  const name = sessionStateName(id);
  const work = () => {
    const session: HookSession = readAgentState(location, name);
    const result = change(session);
    writeAgentState(folder, name, session);
    return result;
  };
  return withLock(join(folder, `${name}.lock`), work, 3000);
}

/** Takes delivery of the closing notes. One that came after the boot, from a session that ended late, is told now. */
function claimNotes(location: Location, id: string, { unclaimed }: HookSession, context: Context): string[] {
  if (!unclaimed) return [];
  const isNew = ({ text }: { text: string }) => !unclaimed.shown.includes(shortHash(text));
  const late = takeContinuations(location, { file: unclaimed.file }, true).filter(isNew);
  return late.length > 0 ? heavy(context).lateNoteLines(late, id, context) : [];
}

/** Journalled at once, so that a session killed in the middle of a turn still says what it was asked. */
function journalRequest(
  event: HookEvent & { kind: 'prompt' },
  file: string | undefined,
  location: Location,
  context: Context,
): void {
  // The margin lets a secret that straddles the cut be recognised.
  const head = flatten(event.text.slice(0, 20_000)).slice(0, REQUEST_LENGTH + 300);
  const request = mayHoldSecret(head) ? heavy(context).requestExcerpt(event.text) : shorten(head, REQUEST_LENGTH);
  if (request === '') return;
  const place = {
    at: context.now().toISOString(),
    file: file ?? 'HANDSHAKE.md',
    branch: location.repository && currentBranch(location.repository),
  };
  appendRecords(location, [{ type: 'turn', session: event.session, by: event.agent, ...place, request }]);
}
