import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { isPausedAt } from '../../core/record/barrier';
import { hasHandshake, type Project } from '../../io/project';
import { readBarrier } from '../../io/record/barrier';
import { logOf } from '../../io/record/log';
import type { Operation } from '../../operations/operation';
import { projectOf } from '../../operations/project/open';
import type { Proposal } from '../../operations/review/source';
import { noFolder } from '../host';
import { expireButtons, restoreDraft, showResult, suggest } from '../turn/buttons';
import { continueCalibration } from '../profile/calibration';
import { runProfileCommand } from '../profile/command';
import { Walk } from '../profile/walk';
import { answer, showStatus } from './answer';
import { bootChat, memberMeant } from './boot';
import { closeChat } from './close';
import { onceFor } from './retry';
import { showProposals } from './review';
import { readSlash, withSlashes } from '../turn/slash';
import { type ChatMemory, recall, remember } from '../turn/memory';
import type { Request, Turn } from '../turn/turn';

/** No model is shown these later: they hold a withheld mandate, a name to forget, or another session's context. */
const PRIVATE = ['convention meet', 'forget', 'told'];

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
    if (warned.has(message)) return;
    warned.add(message);
    const shown = withSlashes(message);
    const lines = shown.split('\n').map((line) => host.format.text(line));
    stream.markdown(`\n\n> ${lines.join('  \n> ')}\n\n`);
    suggest({ stream, memory }, { message: shown });
  };
  const user = host.context(memory.folder ?? homedir(), { warn, signal: aborter.signal });
  const context = memory.folder === undefined ? undefined : user;
  try {
    const project = context && (await projectOf(context));
    const { texts: forgotten, pauses } = project ? readBarrier(project) : { texts: [], pauses: [] };
    await route({ ...call, memory, user, context, project, forgotten, isPaused: isPausedAt({ pauses }) });
    return { metadata: remember(before, memory) };
  } catch (error) {
    if (token.isCancellationRequested) return { metadata: remember(before, memory) };
    const failure = host.logged(error);
    const { problem, remedy } = failure;
    suggest({ stream, memory }, failure);
    return {
      metadata: remember(before, memory),
      errorDetails: { message: `${host.format.text(problem)}\n\n${host.format.text(withSlashes(remedy))}` },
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
  const { host, request, stream, memory, context, project } = turn;
  const typed = request.prompt.trim();
  const { operation, input: given } = readSlash(name, typed);
  if (!context || !project) throw noFolder();

  if (operation.name === 'boot') {
    const as = memberMeant(typed, project, context);
    if (as !== undefined) Object.assign(memory, { session: undefined, steps: [] });
    stream.markdown(host.format.block(await bootChat(turn, context, { as }), 'markdown'));
    return;
  }
  memory.private = PRIVATE.includes(operation.name);
  if (operation.name === 'close') return closeChat(turn, project, context, given);
  // A command leaves the continuation note for the model.
  if (memory.session === undefined && needsSession(operation, project)) await bootChat(turn, context, { claim: false });
  if (memory.session !== undefined && operation.name === 'status')
    return showStatus(turn, new Walk(turn, memory.session));
  const session = sessionFor(operation, memory, project);
  const performed = await host.perform(operation, { ...given, session: given.session ?? session }, context);
  const proposals = operation.name === 'review' ? (performed.result as { proposals: Proposal[] }).proposals : [];
  if (proposals.length > 0) showProposals(turn, proposals);
  else showResult(turn, operation, performed);
}

/** A boot creates the handshake, which a command such as /verify or /meet has not asked for. */
function needsSession({ name }: Operation, project: Project): boolean {
  return name === 'note' || (name !== 'uninstall' && hasHandshake(project));
}

/** The chat's session, where a command means that by default. `forget` never does. */
function sessionFor({ name }: Operation, { session }: ChatMemory, project: Project): string | undefined {
  if (name === 'forget' || session === undefined) return undefined;
  return name !== 'told' || logOf(project, session).exists ? session : undefined;
}
