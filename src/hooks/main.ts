import { existsSync, writeSync } from 'node:fs';
import { adapterFor, foldersOf, readEvent } from '../core/assistants/adapters';
import type { Payload } from '../core/assistants/event';
import { agentNamed, AGENTS } from '../core/assistants/names';
import { HandshakeError } from '../core/errors';
import { flatten, shorten } from '../core/text/words';
import { isHookedSession, logHookFailure } from '../io/agent-state';
import { processEnvironment } from '../io/environment';
import { locate, type Location } from '../io/location';
import type { Context } from '../operations/operation';
import { causeOf, handle, loadSteps } from '../operations/session/hook-event';
import { serialise } from './output';
import { readPayload } from './stdin';

/** Shorter than the timeout in the settings, past which an assistant would report the hook as failed. */
const DEADLINE = 12_000;

/** The way in for a plain `handshake hook AGENT`, which loads no other bundle unless the event needs one. */
export function main([agent]: string[], dist: string): Promise<void> {
  return run({ agent }, { ...processEnvironment(), cwd: '.', actor: 'user', dist, warn: () => undefined });
}

/** Handles the event on standard input. Whatever goes wrong, the exit code is 0 and the cause is kept for `doctor`. */
export async function run(input: Readonly<Record<string, unknown>>, given: Context): Promise<void> {
  const call = { agent: shorten(String(input.agent), 40), folders: [given.cwd] };
  const fail = (error: unknown) => logFailure(call.folders, call.agent, error, given);
  const watchdog = setTimeout(() => {
    fail(`The hook gave up after ${DEADLINE / 1000} seconds. A lock may be held, or git may be slow.`);
    process.exit(0);
  }, DEADLINE);
  try {
    const payload = readPayload();
    call.folders = workingFolders(payload, given.cwd);
    const named = agentNamed(call.agent);
    if (!named) {
      const problem = `There is no assistant "${call.agent}".`;
      throw new HandshakeError('usage', { problem, remedy: `Use one of ${AGENTS.join(', ')}.` });
    }
    const adapter = adapterFor(payload, named);
    call.agent = adapter.agent;
    const event = readEvent(adapter, payload, named);
    const location = event && findProject(call.folders, event.session, given);
    if (!location) return;
    const context = { ...given, cwd: location.root, actor: adapter.agent, warn: fail };
    const text = await handle(event, adapter.injects(event, payload), location, context);
    const output = serialise(text, (fitted) => adapter.answer(fitted, payload, given.variables));
    if (output) writeSync(1, output);
  } catch (error) {
    fail(error);
  } finally {
    clearTimeout(watchdog);
  }
}

function workingFolders(payload: Payload, fallback: string): string[] {
  const folders = foldersOf(payload).filter((folder) => existsSync(folder));
  return folders.length > 0 ? folders : [fallback];
}

/** The first folder's project that has a handshake or is connected. */
function findProject(folders: readonly string[], session: string | undefined, context: Context): Location | undefined {
  return folders
    .map((folder) => locate(folder, (root, name) => loadSteps(context).isCrewFile(root, name)))
    .find((location) => (session && isHookedSession(location, session)) || loadSteps(context).takesPart(location));
}

function logFailure(folders: readonly string[], agent: string, error: unknown, context: Context): void {
  const cause = shorten(flatten(typeof error === 'string' ? error : causeOf(error)), 500);
  try {
    const location = findProject(folders, undefined, context);
    if (location) logHookFailure(location, { at: context.now().toISOString(), agent, cause });
  } catch {
    // With nowhere to keep the cause, the assistant's own debug log is the last place for it.
    process.stderr.on('error', () => undefined).write(`${cause}\n`);
  }
}
