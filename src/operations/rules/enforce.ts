import { join } from 'node:path';
import { version } from '../../../package.json';
import { ADAPTERS } from '../../core/assistants/adapters';
import { agentNamed } from '../../core/assistants/names';
import type { Reply } from '../../core/assistants/event';
import { CONFIG_PATH, isConfigPath } from '../../core/config/model';
import { runs } from '../../core/rules/match';
import type { SimpleCommand } from '../../core/shell/model';
import { shortHash } from '../../core/text/hash';
import { listFolder, readSmallFile } from '../../io/files';
import type { Location } from '../../io/location';
import { onDisk } from '../../io/private';
import { missingBranches } from '../../io/rules/branches';
import { fire, untold } from '../../io/rules/firings';
import { stateFile } from '../../io/store/state';
import type { Context } from '../operation';
import type { ToolUse } from '../tool-use';
import { compileGuards, type Compiled, type CompiledGuard } from './compile';
import { guardsMet } from './meeting';

/** The commands with which the user, and no model, decides what the rules are and what is remembered. */
const USERS_OWN = [
  ...['rule add', 'rule remove', 'rule allow', 'review accept', 'review dismiss', 'lesson pin', 'lesson drop'],
  ...['forget', 'pause', 'unpause', 'share', 'uninstall', 'memory import'],
];

/** Changes with the shape of `Compiled`, so that no other build's cache is read. */
const CACHE_FORMAT = 4;

/** What the guards say of a tool call. The model is given the rule's own sentence as the reason. */
export async function enforceGuards(use: ToolUse, location: Location, context: Context): Promise<Reply | undefined> {
  if (changesRules(use)) {
    const reason = `Only the user changes Handshake's rules or what it remembers.${use.asks() ? '' : ' They can run this command in their own terminal.'}`;
    return { stop: { action: 'ask', reason } };
  }
  const compiled = await guardsOf(location, context);
  const met = guardsMet(compiled.guards, use, location);
  const holding = met.length > 0 ? await fire(location, met, use.session, context.now()).catch(() => met) : [];
  const reply = replyTo(holding, use);
  const faults = await newFaults(compiled, use, location, context);
  return { ...reply, userLine: [reply.userLine, ...faults].filter(Boolean).join('\n') };
}

function replyTo(holding: readonly CompiledGuard[], use: ToolUse): Reply {
  const stopping = ['deny', 'ask'].flatMap((kind) => holding.filter(({ action }) => action === kind));
  const [first] = stopping;
  if (holding.length === 0) return {};
  if (!first)
    return {
      text: `This goes against ${quote(holding, "the user's")}`,
      userLine: `Handshake: this goes against ${quote(holding, 'your')}`,
    };
  if (first.action === 'ask' && use.asks())
    return { stop: { action: 'ask', reason: `This falls under ${quote(stopping, "the user's")}` } };
  const once = `reply "allow once"${first.listed ? `, or run \`handshake rule allow ${first.id}\`` : ''}`;
  return {
    stop: {
      action: 'deny',
      reason: `Stopped by ${quote(stopping, "the user's")} To let it through once, the user can ${once}.`,
    },
    userLine: `Handshake stopped this for ${quote(stopping, 'your')} To let it through, ${once}.`,
  };
}

/** Anyone who can commit can write the config, so only a personal rule is known to be the user's. */
function quote(guards: readonly CompiledGuard[], users: string): string {
  return guards
    .slice(0, 3)
    .map(({ text, personal }) => `${personal ? users : "the repository's"} rule: ${JSON.stringify(text)}`)
    .join(' and ');
}

function changesRules(use: ToolUse): boolean {
  const line = use.line ?? '';
  const named = line.includes('handshake') ? USERS_OWN.filter((words) => line.includes(words.replace(/ .*/, ''))) : [];
  const isOwn = (command: SimpleCommand) =>
    !command.args.includes('--help') &&
    named.some((words) => runs(`handshake ${words}`, command) || runs(`handshakex ${words}`, command));
  return named.length > 0 && use.commands().some(isOwn);
}

/** A line for each guard that does not hold as its rule says, once, and only where the user sees it. */
async function newFaults({ guards, faults }: Compiled, use: ToolUse, location: Location, { actor }: Context) {
  const agent = agentNamed(actor);
  if (agent && !ADAPTERS[agent].showsUserLine) return [];
  // A branch can go while the config stays the same.
  const all = [...faults, ...(use.line?.includes('git') ? missingBranches(location, guards) : [])];
  const fresh = all.length > 0 ? await untold(location, all).catch(() => []) : [];
  return fresh.map((fault) => `Handshake: ${fault}`);
}

/** Compiling needs the YAML parser, so the result is kept until the config or the personal rules change. */
async function guardsOf(location: Location, context: Context): Promise<Compiled> {
  const name = listFolder(join(location.root, '.handshake')).find((each) => isConfigPath(`.handshake/${each}`));
  const sources = [
    readSmallFile(onDisk(location.root, name ? `.handshake/${name}` : CONFIG_PATH)),
    stateFile(location, 'personalRules').text(),
  ];
  if (!sources.some(Boolean)) return { guards: [], faults: [] };
  const key = shortHash([version, CACHE_FORMAT, ...sources].join('\0'));
  const cache = stateFile(location, 'compiledGuards');
  const kept = cache.read();
  if (kept.key === key && Array.isArray(kept.guards) && Array.isArray(kept.faults)) return kept as object as Compiled;
  const compiled = await compileGuards(context);
  try {
    cache.update({ key, ...compiled });
  } catch {
    // Where nothing can be kept, the guards still hold.
  }
  return compiled;
}
