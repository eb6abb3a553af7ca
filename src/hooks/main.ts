import { existsSync, writeSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { adapterFor, foldersOf, readEvent } from '../core/assistants/adapters';
import { eventName } from '../core/assistants/adapters/fields';
import type { Adapter, Payload, Reply } from '../core/assistants/event';
import { agentNamed, AGENTS } from '../core/assistants/names';
import { causeOf, HandshakeError } from '../core/errors';
import { flatten, shorten } from '../core/text/words';
import { logHookFailure } from '../io/agent-state';
import { processEnvironment } from '../io/environment';
import { isInside } from '../io/files';
import { locate, type Location } from '../io/location';
import { takesPartPrivately } from '../io/plugins';
import { isCrewFile } from '../io/project';
import { logOf } from '../io/record/log';
import { findRepository } from '../io/repository';
import { after } from '../io/stdin';
import { isUnattended } from '../io/unattended';
import type { Context } from '../operations/operation';
import { handle } from '../operations/session/pipeline';
import { takesPart } from '../operations/session/steps';
import { droppedText, extendedPrompt, progressLine, transformedPrompt } from './copilot';
import { corrected } from './gemini';
import { forConsole, serialise } from './output';
import { readPayload } from './stdin';
import { isJudgedElsewhere, mayHaveHandshake, type Registration } from './user-level';

/** Shorter than the timeout in the settings, past which an assistant would report the hook as failed. */
const DEADLINE = 12_000;

/** The first read of standard input, where the launcher has begun it. */
type Start = Parameters<typeof readPayload>[0];

/** The way in for a plain `handshake hook AGENT`, which loads no other bundle unless the event needs one. */
export function main([agent, flag]: string[], dist: string, start?: Start): Promise<void> {
  return run(
    { agent, user: flag === '--user' },
    { ...processEnvironment(), cwd: '.', actor: 'user', dist, warn: () => undefined },
    start,
  );
}

/** Handles the event on standard input. Whatever goes wrong, the exit code is 0 and the cause is kept for `doctor`. */
export async function run(input: Readonly<Record<string, unknown>>, given: Context, start?: Start): Promise<void> {
  const user = input.user === true;
  const call = { agent: shorten(String(input.agent), 40), folders: [given.cwd], user };
  const fail = (error: unknown) => logFailure(call, error, given);
  void after(DEADLINE).then(() => {
    fail(`The hook gave up after ${DEADLINE / 1000} seconds. A lock may be held, or git may be slow.`);
    process.exit(0);
  });
  try {
    const payload = await readPayload(start);
    const folders = workingFolders(payload, given.cwd);
    call.folders = folders;
    const named = agentNamed(call.agent);
    if (!named) {
      const problem = `There is no assistant "${call.agent}".`;
      throw new HandshakeError('usage', { problem, remedy: `Use one of ${AGENTS.join(', ')}.` });
    }
    const adapter = adapterFor(payload, named);
    call.agent = adapter.agent;
    const context = { ...given, actor: adapter.agent, warn: fail };
    // An assistant may need an answer even when there is nothing to say.
    const reply = (await replyTo(payload, adapter, { named, folders, user }, context).catch(fail)) ?? {};
    const prompt = transformedPrompt(payload);
    const output =
      (adapter.agent === 'copilot' ? progressLine(reply, given.variables) : '') +
      (prompt === undefined
        ? serialise(reply.text ?? '', (text) => adapter.answer({ ...reply, text }, payload, given.variables))
        : extendedPrompt(prompt, reply));
    if (output) writeSync(1, forConsole(output));
    await reply.onSent?.();
  } catch (error) {
    fail(error);
  }
}

async function replyTo(
  payload: Payload,
  adapter: Adapter,
  { named, folders, user }: Registration & { folders: readonly [string, ...string[]] },
  given: Context,
): Promise<Reply> {
  const typed = adapter.agent === 'gemini' ? corrected(payload) : payload;
  const event = readEvent(adapter, typed, { named, user, variables: given.variables });
  // In a workspace of several roots, an edit belongs to the one that holds its file.
  const [file] = event?.kind === 'tool' ? event.files : event?.kind === 'before-tool' ? event.call.files : [];
  const holds = (folder: string) => Number(file !== undefined && isInside(folder, resolve(folders[0], file)));
  const location =
    event &&
    findProject(
      folders.toSorted((a, b) => holds(b) - holds(a)),
      event.session,
      user,
      given,
    );
  const isBefore = event?.kind === 'before-tool';
  if (!location || (isBefore && isJudgedElsewhere(adapter.agent, { named, user }, location, given))) return {};
  const prompt = transformedPrompt(payload);
  if (prompt !== undefined) return droppedText(prompt, event.session, location, given.now());
  const { tellsLateOn } = adapter;
  const boots = adapter.injects(event, payload);
  const isAfter = event.kind === 'tool' && eventName(payload) !== 'afterFileEdit';
  const client = {
    boots,
    hears: boots || isAfter || event.kind === 'subagent' || (isBefore && tellsLateOn === undefined),
    showsLine: adapter.showsUserLine,
    asks: () => adapter.asks && !(adapter.waitsUnattended && isUnattended(adapter.agent, given.variables)),
  };
  return handle({ ...event, folder: folders[0] }, client, location, { ...given, cwd: location.root });
}

function workingFolders(payload: Payload, fallback: string): [string, ...string[]] {
  const [first = fallback, ...others] = foldersOf(payload).filter((folder) => existsSync(folder));
  return [first, ...others];
}

/** The first folder's project that has a handshake, is connected or is a plugin's to serve, or in which this session has been at work. */
function findProject(
  folders: readonly string[],
  session: string | undefined,
  user: boolean,
  context: Context,
): Location | undefined {
  const at = (folder: string) => locate(folder, isCrewFile);
  const isKnown = (location: Location) => Boolean(session) && logOf(location, session ?? '').exists;
  for (const location of folders.map(at)) {
    // A session that steps into a submodule, or another repository inside its own, stays in its own project.
    for (
      let outer: Location | undefined = location;
      outer;
      outer = outer.repository && above(outer.repository.root, at)
    )
      if (isKnown(outer)) return outer;
    if (takesPartPrivately(location, context)) return location;
    if ((!user || mayHaveHandshake(location, context)) && takesPart(location)) return location;
  }
  return undefined;
}

function above(root: string, at: (folder: string) => Location): Location | undefined {
  return dirname(root) !== root && findRepository(dirname(root)) ? at(dirname(root)) : undefined;
}

function logFailure(
  { folders, agent, user }: { folders: string[]; agent: string; user: boolean },
  error: unknown,
  context: Context,
): void {
  const cause = shorten(flatten(typeof error === 'string' ? error : causeOf(error)), 500);
  try {
    const location = findProject(folders, undefined, user, context);
    if (location) logHookFailure(location, { at: context.now().toISOString(), agent, cause });
  } catch {
    // With nowhere to keep the cause, the assistant's own debug log is the last place for it.
    process.stderr.on('error', () => undefined).write(`${cause}\n`);
  }
}
