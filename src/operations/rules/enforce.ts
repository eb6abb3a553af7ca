import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { version } from '../../../package.json';
import type { Reply } from '../../core/assistants/event';
import { isConfigPath } from '../../core/config/model';
import { branchAfter, reaches, runs } from '../../core/rules/match';
import type { SimpleCommand } from '../../core/shell/model';
import { mayWrite } from '../../core/shell/writes';
import { shortHash } from '../../core/text/hash';
import { flatten, shorten } from '../../core/text/words';
import { isInside, listFolder, readSmallFile, relativePath } from '../../io/files';
import type { Location } from '../../io/location';
import { currentBranch } from '../../io/repository';
import { fire } from '../../io/rules/firings';
import { stateFile } from '../../io/store/state';
import type { Context } from '../operation';
import type { ToolUse } from '../tool-use';
import type { CompiledGuard } from './compile';
import { loadRules } from './load';

/** The commands with which the user, and no model, decides what the rules are. */
const USERS_OWN = ['rule add', 'rule remove', 'rule allow', 'review accept', 'review dismiss'];

/** What the guards say of a tool call. The model is given the user's own sentence as the reason. */
export async function enforceGuards(use: ToolUse, location: Location, context: Context): Promise<Reply | undefined> {
  if (changesRules(use)) {
    const reason = `Only the user makes, lifts or removes a rule.${use.asks() ? '' : ' They can run this command in their own terminal.'}`;
    return { stop: { action: 'ask', reason } };
  }
  const met = guardsMet(await guardsOf(location, context), use, location);
  if (met.length === 0) return undefined;
  const holding = await fire(location, met, use.session, context.now()).catch(() => met);
  const [denying, asking, warning] = ['deny', 'ask', 'warn'].map((kind) =>
    holding.filter(({ action }) => action === kind),
  );
  const stopping = [...(denying ?? []), ...(asking ?? [])];
  const [first] = stopping;
  if (!first)
    return warning?.length
      ? {
          text: `This goes against the user's rule: ${quote(warning)}`,
          userLine: `Handshake: this goes against your rule ${quote(warning)}`,
        }
      : undefined;
  if (first.action === 'ask' && use.asks())
    return { stop: { action: 'ask', reason: `The user's rule: ${quote(stopping)}` } };
  const once = `reply "allow once"${first.listed ? `, or run \`handshake rule allow ${first.id}\`` : ''}`;
  return {
    stop: {
      action: 'deny',
      reason: `Stopped by the user's rule: ${quote(stopping)} To let it through once, the user can ${once}.`,
    },
    userLine: `Handshake stopped this for your rule ${quote(stopping)} To let it through, ${once}.`,
  };
}

function quote(guards: readonly CompiledGuard[]): string {
  return guards
    .slice(0, 3)
    .map(({ text }) => `"${shorten(flatten(text), 400)}"`)
    .join(' ');
}

function changesRules(use: ToolUse): boolean {
  const isOwn = (command: SimpleCommand) =>
    !command.args.includes('--help') &&
    USERS_OWN.some((words) => runs(`handshake ${words}`, command) || runs(`handshakex ${words}`, command));
  return /handshake[^]*\b(?:rule|review)\b/.test(use.line ?? '') && use.commands().some(isOwn);
}

/** Compiling needs the YAML parser, so the result is kept until the config or the personal rules change. */
async function guardsOf(location: Location, context: Context): Promise<readonly CompiledGuard[]> {
  const name = listFolder(join(location.root, '.handshake')).find((each) => isConfigPath(`.handshake/${each}`));
  const sources = [
    name && readSmallFile(join(location.root, '.handshake', name)),
    stateFile(location, 'personalRules').text(),
  ];
  if (!sources.some(Boolean)) return [];
  const key = shortHash([version, ...sources].join('\0'));
  const cache = stateFile(location, 'cache', 'guards');
  const kept = cache.read();
  if (kept.key === key && Array.isArray(kept.guards)) return kept.guards as CompiledGuard[];
  const guards = await loadRules(context).compileGuards(context);
  try {
    cache.update({ key, guards });
  } catch {
    // Where nothing can be kept, the guards still hold.
  }
  return guards;
}

function guardsMet(guards: readonly CompiledGuard[], use: ToolUse, location: Location): CompiledGuard[] {
  const line = use.line ?? '';
  const named = guards.filter(({ programs }) => programs.some((program) => line.includes(program)));
  const writes = guards.some(({ edits }) => edits.length > 0) && mayWrite(line);
  const commands = named.length > 0 || writes ? use.commands() : [];
  const written = [...use.files, ...commands.flatMap((command) => command.writes)].flatMap((path) =>
    namesOf(path, location),
  );
  const removed = commands.flatMap(({ removes }) => removes.map((path) => path.replace(/[/\\]\*+$/, '')));
  const isWritten = ({ pattern, base }: CompiledGuard['edits'][number]) =>
    matches(pattern, base, written) ||
    (base !== '' &&
      removed.some((path) => isInside(path, join(location.root, base))) &&
      existsSync(join(location.root, base)));
  return guards.filter(
    (guard) => guard.edits.some(isWritten) || (named.includes(guard) && isRun(guard, commands, location)),
  );
}

/** A path from the root, and each folder above it. One outside the project goes by `~/…` or `../…`, which no `**` matches. */
function namesOf(path: string, { root }: Location): string[] {
  const isAtHome = !isInside(root, path) && isInside(homedir(), path);
  const names = [relativePath(root, path), ...(isAtHome ? [`~/${relativePath(homedir(), path)}`] : [])];
  return names.flatMap((name) =>
    name
      .normalize()
      .split('/')
      .map((_, index, parts) => parts.slice(0, index + 1).join('/')),
  );
}

function matches(pattern: string, base: string, names: readonly string[]): boolean {
  // Compiling a regular expression costs more than all the rest, so most are ruled out by their folder.
  const start = base.toLowerCase();
  const near = names.filter(
    (name) => name.toLowerCase().startsWith(start) && (base !== '' || !/^(?:~|\.\.)(?:\/|$)/.test(name)),
  );
  const expression = near.length > 0 && new RegExp(pattern, process.platform === 'linux' ? '' : 'i');
  return expression && near.some((name) => expression.test(name));
}

function isRun(guard: CompiledGuard, commands: readonly SimpleCommand[], { repository }: Location): boolean {
  let current = guard.branch !== undefined && repository ? currentBranch(repository) : undefined;
  return commands.some((command) => {
    const isMet =
      guard.runs.some((run) => runs(run, command)) &&
      (guard.branch === undefined || reaches(guard.branch, command, current));
    current = branchAfter(command, current);
    return isMet;
  });
}
