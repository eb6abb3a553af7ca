import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import { type Queue, readQueue } from '../../core/profile/queue';

/** What a chat knows of its session. The editor gives a participant no id, so this travels in each result. */
export interface ChatMemory {
  folder?: string;
  session?: string;
  /** The continuation note that the first boot took delivery of, or ''. The editor saves it where `forget` cannot reach. */
  boot?: string;
  /** The answers so far, while one of Session Zero's questions is open. */
  answers?: number[];
  /** Whether a model has replied in this chat. */
  replied?: boolean;
  /** Where the walk stood after this turn, so that a retried or edited message starts from the same step. */
  steps?: Queue;
  /** The subject of those steps: the request, and the talk about them. */
  topic?: number[];
  /** How many replies have come since the user left the steps for another subject. */
  away?: number;
  /** This turn was about the profile, a mandate or the record, so no model is shown it later. */
  private?: boolean;
}

/** The memory that the last turn left. Only the turn that booted carries the note, to keep saved chats small. */
export function recall(history: vscode.ChatContext['history']): ChatMemory {
  const left = history.map(savedIn).filter((saved) => saved !== undefined);
  const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const { folder, session, answers, replied, steps, topic, away } = left.at(-1) ?? {};
  const booted = left.findLast((saved) => saved.session === session && saved.boot !== undefined);
  return {
    folder: text(folder),
    session: text(session),
    boot: session === undefined ? undefined : text(booted?.boot),
    answers: Array.isArray(answers) ? answers.map(Number) : undefined,
    replied: replied === true,
    // A chat of the first release has a session, and its steps only on disk.
    steps: session !== undefined && steps === undefined ? undefined : readQueue({ steps }),
    topic: Array.isArray(topic) ? topic.map(Number) : undefined,
    away: typeof away === 'number' ? away : undefined,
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
