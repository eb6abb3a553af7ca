import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { HandshakeError } from '../../core/errors';
import { hasHandshake, openProject } from '../../io/project';
import type { Context, Operation } from '../../operations/operation';
import { operationNamed, OPERATIONS } from '../../operations/registry';
import { noFolder } from '../host';
import { suggestionsFor } from '../suggestions';
import { expireButtons, restoreDraft } from '../turn/buttons';
import { continueCalibration } from '../profile/calibration';
import { runProfileCommand } from '../profile/command';
import { Walk } from '../profile/walk';
import { answer, showStatus } from './answer';
import { bootChat, memberMeant } from './boot';
import { closeChat } from './close';
import { onceFor } from './retry';
import { type ChatMemory, recall, remember } from '../turn/memory';
import type { Request, Turn } from '../turn/turn';

/** Answers one message to `@handshake`. */
export async function takeTurn(call: Request): Promise<vscode.ChatResult> {
  const { host, request, stream, token } = call;
  const before = recall(call.history);
  const attached = request.references.map(({ value }) => value).find((value) => value instanceof vscode.Uri);
  const stays = before.folder === undefined ? host.folders().length === 0 : host.folders().includes(before.folder);
  const memory: ChatMemory = stays ? { ...before } : { folder: host.activeFolder(attached), steps: [] };
  const aborter = new AbortController();
  const cancellation = token.onCancellationRequested(() => aborter.abort());
  const warned = new Set<string>();
  const warn = (message: string) => {
    const lines = message.split('\n').map((line) => host.format.text(line));
    if (!warned.has(message)) stream.markdown(`\n\n> ${lines.join('  \n> ')}\n\n`);
    warned.add(message);
  };
  const user = host.context(memory.folder ?? homedir(), { warn, signal: aborter.signal });
  const turn = { ...call, memory, user, context: memory.folder === undefined ? undefined : user };
  try {
    await route(turn);
    return { metadata: remember(before, memory) };
  } catch (error) {
    if (token.isCancellationRequested) return { metadata: remember(before, memory) };
    const failure = host.logged(error);
    const { problem, remedy } = failure;
    for (const { title, command, argument } of suggestionsFor(failure, memory.folder))
      stream.button({ title, command, arguments: [argument] });
    return {
      metadata: remember(before, memory),
      errorDetails: { message: `${host.format.text(problem)}\n\n${host.format.text(remedy)}` },
    };
  } finally {
    cancellation.dispose();
  }
}

async function route(turn: Turn): Promise<void> {
  const { request, memory } = turn;
  const { command, prompt } = request;
  const once = onceFor(turn);
  await restoreDraft(turn);
  if (command === undefined) expireButtons(turn);
  const isAnswer = await continueCalibration(turn);
  memory.private = isAnswer || command === 'profile' || command === 'calibrate';
  if (isAnswer) return;
  if (memory.private) return runProfileCommand(turn, command === 'calibrate' ? `setup ${prompt}` : prompt);
  return command === undefined ? answer(turn, once) : runCommand(turn, command);
}

/** A slash command never calls a model. */
async function runCommand(turn: Turn, name: string): Promise<void> {
  const { host, request, stream, memory, context } = turn;
  const owner = OPERATIONS.find(({ chat }) => chat?.some(({ command }) => command === name));
  const command = owner?.chat?.find((candidate) => candidate.command === name);
  if (!owner || !command)
    throw new HandshakeError('usage', {
      problem: `There is no command /${name}.`,
      remedy: 'Type / to see the commands.',
    });
  if (!context) throw noFolder();
  const typed = request.prompt.trim();
  const other = command.redirect?.(typed);
  const operation = other ? operationNamed(other.name) : owner;
  const given: Record<string, unknown> = other?.input ?? command.input(typed);

  if (operation.name === 'boot') {
    const as = await memberMeant(typed, context);
    if (as !== undefined) Object.assign(memory, { session: undefined, steps: [] });
    memory.boot = await bootChat(turn, context, { as });
    stream.markdown(host.format.block(memory.boot, 'markdown'));
    return;
  }
  // Its result may show a mandate that is withheld.
  memory.private = operation.name === 'convention meet';
  if (operation.name === 'close') return closeChat(turn, context, given);
  // A command leaves the continuation note for the model.
  if (memory.session === undefined && (await needsSession(operation, context)))
    await bootChat(turn, context, { claim: false });
  if (memory.session !== undefined && operation.name === 'status')
    return showStatus(turn, new Walk(turn, memory.session));
  const { input, result } = await host.perform(operation, withSession(operation, given, memory), context);
  stream.markdown(operation.render(result, host.format, input));
}

/** A boot creates the handshake, which a command such as /verify or /meet has not asked for. */
async function needsSession({ name }: Operation, context: Context): Promise<boolean> {
  if (name === 'uninstall') return false;
  return name === 'note' || hasHandshake(await openProject(context.cwd, context, true));
}

function withSession(operation: Operation, input: object, { session }: ChatMemory): Record<string, unknown> {
  return { ...('session' in operation.params && { session }), ...input };
}
