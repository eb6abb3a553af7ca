import type { Adapter, HookEvent, Reply } from '../../core/assistants/event';
import { errorCode, explain } from '../../core/errors';
import type { Observed } from '../../core/record/observed';
import { shortHash } from '../../core/text/hash';
import { mayHoldSecret } from '../../core/text/secret-hint';
import type * as Secrets from '../../core/text/secrets';
import { loadBundle, loadPart } from '../../io/bundles';
import { capturesSessions, holdActs } from '../../io/captures';
import { takeContinuations } from '../../io/continuations';
import { appendRecords } from '../../io/journal';
import type { Location } from '../../io/location';
import { stateFile } from '../../io/store/state';
import { currentBranch } from '../../io/repository';
import { crewOnEvent } from '../crew/hooks';
import type { Context } from '../operation';
import type * as Hearing from './hearing';
import { admit, type HookSession, type Plan, sourceOf } from './hook-state';
import type * as Events from './hook-steps';

const MOST_HELD = 20;
/** Enough for a pasted plan. The transcript has the rest. */
const MOST_TYPED = 12_000;

/** One event, with the place where it happened and what the session knew before it. */
interface Call {
  readonly event: HookEvent;
  readonly before: HookSession;
  readonly location: Location;
  readonly context: Context;
}

/** The work that needs the parser or git. An ordinary prompt loads none of it. */
export function loadSteps({ dist }: Context): typeof Events {
  return loadPart(dist, 'steps', 'events') as typeof Events;
}

function loadHearing({ dist }: Context): typeof Hearing {
  return loadBundle(dist, 'hearing') as typeof Hearing;
}

/** Does what an event calls for, and gives the text for the model and any line for the user. */
export async function handle(
  event: HookEvent,
  adapter: Adapter,
  injects: boolean,
  location: Location,
  context: Context,
): Promise<Reply> {
  const plan = await planFor(event, injects, location, context);
  if (!plan) return {};
  const { before } = plan;
  const call = { event, before, location, context };
  if (plan.storesNote) await step(call, () => loadSteps(context).noteCompaction(event, context));
  const contradiction =
    event.kind === 'turn-end' && (await step(call, () => loadSteps(context).finishTurn(event, before, context)));
  if (event.kind === 'tool') await step(call, () => holdToolUse(call, event));
  if (event.kind === 'end') await step(call, () => loadSteps(context).endSession(event, before, context));

  const lines = [...(before.held ?? []), ...(event.kind === 'prompt' ? await linesForPrompt(call, event.text) : [])];
  const kept =
    event.kind === 'prompt' ? { ...event, text: (await step(call, () => toKeep(event.text, context))) ?? '' } : event;
  const news = (await step(call, () => crewOnEvent(kept, adapter, injects, location, context))) ?? {};
  // A boot context names the waiting messages itself.
  const crew = [...(news.collisions ?? []), ...((!plan.boots && news.messages) || [])];
  const told = [...(injects ? lines : []), ...crew].map((line) => `- ${line}`);
  const turn = told.length > 0 ? ['## Handshake, for this turn', ...told].join('\n') : '';
  const booted = plan.boots
    ? await step(call, () => loadSteps(context).bootSession(event, before, Buffer.byteLength(turn), context))
    : undefined;
  if (kept.kind === 'prompt') {
    await step(call, () => holdRequest(call, kept.text));
    await step(call, () => journalActivity(call, booted?.file ?? before.file));
    if (!injects && lines.length > 0) await remember(call, { held: [...new Set(lines)].slice(-MOST_HELD) });
  }
  const rules = await step(call, () => rulesForEvent(call, adapter.showsUserLine));
  return {
    text: [booted?.context, turn, injects && rules?.text].filter(Boolean).join('\n\n'),
    userLine: [contradiction, rules?.userLine].filter(Boolean).join('\n'),
    onSent:
      booted &&
      (() =>
        remember(call, {
          booted: { at: context.now().getTime(), on: event.kind },
          compacted: undefined,
          file: booted.file,
          unclaimed: booted.unclaimed,
        })),
  };
}

/** A step that fails is reported, and does not stop the others. */
async function step<T>({ context }: Call, work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    context.warn(causeOf(error));
    return undefined;
  }
}

/** Each bundle has a class of its own for our errors, so they are known by their shape. */
export function causeOf(error: unknown): string {
  return (error instanceof Error && 'remedy' in error ? error : explain(error)).message;
}

async function remember(call: Call, changes: HookSession): Promise<void> {
  await step(call, () =>
    changeSession(call.location, call.event.session, (session) => Object.assign(session, changes)),
  );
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
    context.warn(`The session's state cannot be kept: ${causeOf(error)}`);
    return { before: {}, storesNote: false, boots: injects && event.kind === 'start' };
  }
}

/** Under a lock, because an assistant runs the hooks of one event side by side. */
function changeSession<T>(location: Location, id: string, change: (session: HookSession) => T): Promise<T> {
  return stateFile(location, 'hookSession', id).change(change, 3000);
}

/** A prompt is heard at once, and a turn's end offers what its transcript brought. */
async function rulesForEvent({ event, location, context }: Call, showsLine: boolean): Promise<Reply> {
  const { session } = event;
  if (event.kind === 'prompt')
    return loadHearing(context).rulesForPrompt({ text: event.text, session, showsLine }, location, context);
  if (event.kind !== 'turn-end' || !showsLine) return {};
  return { userLine: await loadHearing(context).offerRule(location, session, context.now()) };
}

async function linesForPrompt(call: Call, prompt: string): Promise<string[]> {
  const heard = await step(call, () => loadHearing(call.context).hearPrompt(call.context, call.event.session, prompt));
  const late = await step(call, () => claimNotes(call));
  return [...(heard?.lines ?? []), ...(late ?? [])];
}

/** Takes delivery of the closing notes. One that came after the boot, from a session that ended late, is told now. */
function claimNotes({ event, before: { unclaimed }, location, context }: Call): string[] {
  if (!unclaimed) return [];
  const isNew = ({ text }: { text: string }) => !unclaimed.shown.includes(shortHash(text));
  const late = takeContinuations(location, { file: unclaimed.file }, true).filter(isNew);
  if (late.length === 0) return [];
  return loadSteps(context).lateNoteLines(
    late,
    event.session,
    location.repository && currentBranch(location.repository),
    context,
  );
}

/** What may be stored of a prompt. The margin lets a secret that straddles the cut be recognised. */
function toKeep(words: string, { dist, variables }: Context): string {
  if (!capturesSessions(variables)) return '';
  const isSafe = !mayHoldSecret(words.slice(0, 2 * MOST_TYPED));
  return (isSafe ? words : (loadBundle(dist, 'secrets') as typeof Secrets).redact(words)).slice(0, MOST_TYPED);
}

/** Kept at once, so that a session that is killed in mid-turn and has no transcript still says what it was asked. */
function holdRequest(call: Call, text: string): Promise<void> {
  return hold(call, text === '' ? [] : [{ kind: 'said', text, fromHook: true }]);
}

async function holdToolUse(call: Call, event: HookEvent & { kind: 'tool' }): Promise<void> {
  if (event.ran) await loadSteps(call.context).captureRun(event, event.ran, call.location, call.context);
  else if (event.files.length > 0) await hold(call, [{ kind: 'changed', files: event.files }]);
}

async function hold({ event, location, context }: Call, acts: readonly Observed[]): Promise<void> {
  if (!capturesSessions(context.variables)) return;
  const now = context.now();
  const stamp = { at: now.toISOString(), branch: (location.repository && currentBranch(location.repository)) ?? '' };
  await holdActs(
    location,
    sourceOf(event),
    acts.map((act) => ({ ...act, ...stamp })),
    now,
  );
}

/** Keeps the session from being closed as idle, and makes it the latest. A power cut may take this mark. */
async function journalActivity({ event, location, context }: Call, file?: string): Promise<void> {
  const place = {
    at: context.now().toISOString(),
    file: file ?? (await loadSteps(context).crewFile(context)),
    branch: location.repository && currentBranch(location.repository),
  };
  appendRecords(location, [{ type: 'turn', session: event.session, by: event.agent, ...place }], { sync: false });
}
