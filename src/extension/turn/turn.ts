import type * as vscode from 'vscode';
import type { Digest } from '../../core/record/barrier';
import type { Project } from '../../io/project';
import type { Context } from '../../operations/operation';
import type { Host } from '../host';
import type { ChatMemory } from './memory';

/** Behind the buttons in chat. It is left out of the manifest, so the palette does not list it. */
export const SAY_COMMAND = 'handshake.say';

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
  /** As it was when the turn began. */
  readonly project: Project | undefined;
  /** Nothing is captured or told. */
  readonly isPaused: boolean;
  /** For the profile, which is the user's and needs no folder. */
  readonly user: Context;
  /** What the user has had forgotten in the project. The chat's own history may still hold it. */
  readonly forgotten: readonly Digest[];
}
