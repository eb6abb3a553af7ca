import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULTS } from '../../core/config/model';
import { HandshakeError } from '../../core/errors';
import { countTokens } from '../../core/text/tokens';
import { boot, type BootInput, MIN_BUDGET } from '../../operations/cycle/boot';
import type { Context, Operation } from '../../operations/operation';
import { operationNamed, OPERATIONS } from '../../operations/registry';
import { type Host, noFolder } from '../host';
import { type ChatMemory, recall, remember } from './memory';
import { converse } from './model';
import { buildPrompt } from './prompt';
import { handshakeTools } from './tools';

export interface Request {
  readonly host: Host;
  readonly request: vscode.ChatRequest;
  readonly history: vscode.ChatContext['history'];
  readonly stream: vscode.ChatResponseStream;
  readonly token: vscode.CancellationToken;
}

export interface Turn extends Request {
  /** Changed in place; what it holds at the end is kept for the next turn. */
  readonly memory: ChatMemory;
  /** Undefined in an empty window. */
  readonly context: Context | undefined;
}

const GUIDANCE = ['Call handshake_note for each new task, decision or blocker, and when a task is finished or parked.'];

/** Answers one message to `@handshake`. */
export async function takeTurn(call: Request): Promise<vscode.ChatResult> {
  const { host, request, stream, token } = call;
  const before = recall(call.history);
  const attached = request.references.map(({ value }) => value).find((value) => value instanceof vscode.Uri);
  const stays = before.folder !== undefined && host.folders().includes(before.folder);
  const memory: ChatMemory = stays ? { ...before } : { folder: host.activeFolder(attached) };
  const aborter = new AbortController();
  const cancellation = token.onCancellationRequested(() => aborter.abort());
  const warn = (message: string) =>
    stream.markdown(
      `> ${message
        .split('\n')
        .map((line) => host.format.text(line))
        .join('  \n> ')}\n\n`,
    );
  const context =
    memory.folder === undefined ? undefined : host.context(memory.folder, { warn, signal: aborter.signal });
  const turn = { ...call, memory, context };
  try {
    await (request.command === undefined ? answer(turn) : runCommand(turn, request.command));
    return { metadata: remember(before, memory) };
  } catch (error) {
    if (token.isCancellationRequested) return { metadata: remember(before, memory) };
    const { problem, remedy } = host.logged(error);
    return {
      metadata: remember(before, memory),
      errorDetails: { message: `${host.format.text(problem)}\n\n${host.format.text(remedy)}` },
    };
  } finally {
    cancellation.dispose();
  }
}

/** A slash command never calls a model. */
async function runCommand(turn: Turn, name: string): Promise<void> {
  const { host, request, stream, memory, context } = turn;
  const operation = OPERATIONS.find(({ chat }) => chat?.some(({ command }) => command === name));
  const command = operation?.chat?.find((candidate) => candidate.command === name);
  if (!operation || !command)
    throw new HandshakeError('usage', {
      problem: `There is no command /${name}.`,
      remedy: 'Type / to see the commands.',
    });
  if (!context) throw noFolder();
  const given = command.input(request.prompt.trim());

  if (operation.name === 'boot') {
    const as = typeof given.as === 'string' ? given.as : undefined;
    if (as !== undefined) memory.session = undefined;
    memory.boot = await bootChat(turn, context, { as });
    stream.markdown(host.format.block(memory.boot, 'markdown'));
    return;
  }
  // A chat that starts with /close means the latest session. Any other command leaves the continuation note for the model.
  if (memory.session === undefined && operation.name !== 'close') await bootChat(turn, context, { claim: false });
  const { input, result } = await host.perform(operation, withSession(operation, given, memory), context);
  stream.markdown(operation.render(result, host.format, input));
  if (operation.name === 'close') Object.assign(memory, { session: undefined, boot: undefined });
}

async function answer(turn: Turn): Promise<void> {
  const { host, request, memory, context, stream } = turn;
  const room = Math.max(MIN_BUDGET, Math.floor(request.model.maxInputTokens / 3));
  if (context && memory.boot === undefined)
    memory.boot = await bootChat(turn, context, { budget: room < DEFAULTS.budget.tokens ? room : undefined });
  // The chat may have moved to a smaller model since it booted.
  const isTooLong = context && countTokens(memory.boot ?? '') > room;
  const loaded = isTooLong
    ? (await boot({ session: memory.session, budget: room, peek: true, guidance: GUIDANCE }, context)).context
    : memory.boot;

  const text = request.prompt.trim();
  if (context && (text === '' || /^where (?:are|were) we\W*$/i.test(text))) {
    const status = operationNamed('status');
    const { input, result } = await host.perform(status, { session: memory.session }, context);
    stream.markdown(status.render(result, host.format, input));
    return;
  }
  const tools = context ? handshakeTools(turn, context) : [];
  await converse(turn, await buildPrompt(turn, loaded, tools), tools);
}

/** Boots, or boots again, the chat's session, and gives the context. */
async function bootChat({ host, memory, stream }: Turn, context: Context, input: BootInput): Promise<string> {
  const booted = await boot(
    { session: memory.session, guidance: GUIDANCE, ...input },
    { ...context, warn: memory.session ? () => undefined : context.warn },
  );
  host.notifyChange();
  memory.session = booted.session;
  const path = join(booted.root, booted.file);
  if (booted.created)
    stream.markdown(`Created ${host.format.link(basename(path), path)} from what the repository says.\n\n`);
  if (input.claim !== false) stream.reference(vscode.Uri.file(path));
  return booted.context;
}

function withSession(operation: Operation, input: object, { session }: ChatMemory): Record<string, unknown> {
  return { ...('session' in operation.params && { session }), ...input };
}
