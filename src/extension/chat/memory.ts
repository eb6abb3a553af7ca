import * as vscode from 'vscode';
import { isRecord } from '../../core/data';

/** What a chat knows of its session. The editor gives a participant no id, so this travels in each result. */
export interface ChatMemory {
  folder?: string;
  session?: string;
  /** The boot context, once the model or the user has been given it. */
  boot?: string;
  /** The answers so far, while one of Session Zero's questions is open. */
  answers?: number[];
  /** Whether a model has replied in this chat. */
  replied?: boolean;
  /** The steps of the last reply, when all fitted the pace and so none was queued. */
  unqueued?: string[];
  /** This turn was about the profile, so no model is shown it later. */
  private?: boolean;
}

/** The memory that the last turn left. Only the turn that booted carries the context, to keep saved chats small. */
export function recall(history: vscode.ChatContext['history']): ChatMemory {
  const left = history.map(savedIn).filter((saved) => saved !== undefined);
  const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const { folder, session, answers, replied, unqueued } = left.at(-1) ?? {};
  const booted = left.findLast((saved) => saved.session === session && saved.boot !== undefined);
  return {
    folder: text(folder),
    session: text(session),
    boot: session === undefined ? undefined : text(booted?.boot),
    answers: Array.isArray(answers) ? answers.map(Number) : undefined,
    replied: replied === true,
    unqueued: Array.isArray(unqueued) ? unqueued.map(String) : undefined,
  };
}

export function savedIn(turn: vscode.ChatContext['history'][number]): Record<string, unknown> | undefined {
  const saved: unknown = turn instanceof vscode.ChatResponseTurn ? turn.result.metadata?.handshake : undefined;
  return isRecord(saved) ? saved : undefined;
}

export function remember(before: ChatMemory, after: ChatMemory): vscode.ChatResult['metadata'] {
  return {
    handshake: {
      ...after,
      boot: after.boot === before.boot && after.session === before.session ? undefined : after.boot,
    },
  };
}
