import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULTS } from '../../core/config/model';
import { countTokens } from '../../core/text/tokens';
import type { Context } from '../../operations/operation';
import { boot, type BootInput, MIN_BUDGET } from '../../operations/session/boot';
import type { Turn } from './turn';

/** The style and the tools can change from one turn to the next, so each turn's prompt gives them itself. */
const BARE = { style: false, guidance: [] };

/** Boots, or boots again, the chat's session, and gives the context. */
export async function bootChat({ host, memory, stream }: Turn, context: Context, input: BootInput): Promise<string> {
  const booted = await boot(
    { session: memory.session, ...BARE, ...input },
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

/** The boot context, at a size that the turn's model can take. Undefined in an empty window. */
export async function loadContext(turn: Turn): Promise<string | undefined> {
  const { request, memory, context } = turn;
  if (!context) return undefined;
  const room = Math.max(MIN_BUDGET, Math.floor(request.model.maxInputTokens / 3));
  memory.boot ??= await bootChat(turn, context, { budget: room < DEFAULTS.budget.tokens ? room : undefined });
  // The chat may have moved to a smaller model since it booted.
  if (countTokens(memory.boot) <= room) return memory.boot;
  return (await boot({ session: memory.session, budget: room, peek: true, ...BARE }, context)).context;
}
