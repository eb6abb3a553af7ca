import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULTS } from '../../core/config/model';
import { quietly } from '../../core/errors';
import { scrub } from '../../core/record/barrier';
import { shorten } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { memberFile, type Project } from '../../io/project';
import type { Context } from '../../operations/operation';
import { boot, type BootInput, MIN_BUDGET } from '../../operations/session/boot';
import type { Turn } from '../turn/turn';

/** The style and the tools can change from one turn to the next, so each turn's prompt gives them itself. */
const BARE = { style: false, guidance: [] };
const CONTINUATION = 'Continuation note';
const CONTINUATION_NOTE = new RegExp(`^## ${CONTINUATION}\\n([^]*?)(?=\\n+## |$(?![^]))`, 'm');

/** Boots, or boots again, the chat's session, and gives the context. */
export async function bootChat({ host, memory, stream }: Turn, context: Context, input: BootInput): Promise<string> {
  const booted = await boot(
    { session: memory.session, ...BARE, ...input },
    { ...context, warn: memory.session ? () => undefined : context.warn },
  );
  host.notifyChange();
  memory.session = booted.session;
  const path = onDisk(booted.root, booted.file);
  if (booted.created)
    stream.markdown(`Created ${host.format.link(basename(path), path)} from what the repository says.\n\n`);
  if (input.claim !== false) {
    stream.reference(vscode.Uri.file(path));
    memory.boot = CONTINUATION_NOTE.exec(booted.context)?.[0] ?? '';
  }
  return booted.context;
}

/** The crew member that the words after `/handshake` name. Booting a new one creates its file, so that takes `--as`. */
export function memberMeant(typed: string, project: Project, context: Context): string | undefined {
  const [, flag, name] = /^(?:(--as)[ =]|as )?\s*(.+)$/s.exec(typed) ?? [];
  if (flag !== undefined || name === undefined) return name;
  if (quietly(() => existsSync(join(project.root, memberFile(project, name))))) return name;
  context.warn(`No crew member is called "${shorten(name, 40)}". To add one, type /handshake --as NAME.`);
  return undefined;
}

/** Boots the session at the chat's first message, and gives that context. Undefined later, and in an empty window. */
export async function bootOnce(turn: Turn): Promise<string | undefined> {
  const { memory, context } = turn;
  if (!context || memory.boot !== undefined) return undefined;
  return bootChat(turn, context, { budget: budgetFor(turn), work: 'brief' });
}

/**
 * The context as it is now, since rules, tasks and the branch change while a chat is open. The continuation note is
 * delivered once, so it is carried over from the first boot.
 */
export async function currentContext(turn: Turn): Promise<string | undefined> {
  const { memory, context } = turn;
  if (!context) return undefined;
  const note = CONTINUATION_NOTE.exec(scrub(memory.boot ?? '', turn.forgotten))?.[1];
  const units = (note?.split('\n') ?? []).filter(Boolean).map((text) => ({ text }));
  const extra = [{ title: CONTINUATION, tier: 1, units }] as const;
  const input = { session: memory.session, budget: budgetFor(turn), peek: true, work: 'own' as const, extra, ...BARE };
  return (await boot(input, { ...context, warn: () => undefined })).context;
}

/** Undefined when the turn's model can take the usual budget, and a handover of the same size on top of it. */
function budgetFor({ request }: Turn): number | undefined {
  const room = Math.max(MIN_BUDGET, Math.floor(request.model.maxInputTokens / 3));
  return room < 2 * DEFAULTS.budget.tokens ? room : undefined;
}
