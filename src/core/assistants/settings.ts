import type { JSONPath, Node } from 'jsonc-parser';
import { valueAt } from '../data';
import { marker } from '../document/markers';
import { HandshakeError } from '../errors';
import { applyEdits } from '../text/edits';
import { addBlock, hasBlock, removeBlock } from './blocks';
import type { Flaw } from './commands';
import { append, interior, jsonFault, nodeAt, remove, setInterior, sourceOf } from './jsonc';
import { LAUNCHER_MARK } from './names';
import { PLUGIN_VERSION, pluginVersion } from './opencode-plugin';
import { removeServerTables, setServerKeys, TOML_MARKERS, tomlFault, tomlServers, withoutMarkers } from './toml';
import { upgrades } from './upgrade';
import type { Wire } from './wiring';

/** What a file's text after `addWire` no longer shows, and `removeWire` needs to give back every byte. */
export interface Before {
  /** The containers that were there and empty, by their path, with what stood between the brackets. */
  empty?: Record<string, string>;
  /** The whole text, when it was blank. */
  blank?: string;
  /** It had its own `version`. */
  versioned?: boolean;
}

/** What keeps a file from holding a wire as this release would write it here. */
export interface Gap {
  readonly flaw: Flaw | 'absent';
  /** The events that have no hook, where others have one. */
  readonly events?: readonly string[];
}

type WireOf<Kind> = Extract<Wire, { kind: Kind }>;

const SERVER = 'handshake';
const NEW_JSON = '{}\n';
const POINTER = { begin: marker('begin', 'pointer'), end: marker('end', 'pointer') };

/** The text with whatever of the wire is missing or out of date. Notes in `before` what the change hides. */
export function addWire(original: string, wire: Wire, before: Before): string {
  if (wire.kind === 'pointer') return addBlock(original, POINTER, wire.lines, wire.path);
  if (wire.kind === 'plugin') return addPlugin(original, wire);
  if (wire.kind === 'toml') return addTable(original, wire);
  const isBlank = original.trim() === '';
  if (isBlank) before.blank = original;
  let text = checked(isBlank ? NEW_JSON : original, wire.path);
  text = applyEdits(text, upgradesIn(text, wire));
  const add = (path: JSONPath, value: unknown) => (text = addAt(text, path, value, wire.path, before));
  if (wire.kind === 'mcp') return nodeAt(text, [wire.key, SERVER]) ? text : add([wire.key, SERVER], wire.server);

  if (wire.versioned && !nodeAt(text, ['version'])) add(['version'], 1);
  else if (wire.versioned && !hasOurHooks(text)) before.versioned = true;
  for (const [event, entry] of Object.entries(wire.events)) {
    if (!ourHook(text, event)) add(['hooks', event, -1], entry);
  }
  return text;
}

/** The text without the wire. Without `before`, containers that this leaves empty go too. */
export function removeWire(original: string, wire: Wire, before: Before | undefined): string {
  if (wire.kind === 'pointer') return removeBlock(original, POINTER, wire.lines, wire.path);
  if (wire.kind === 'plugin') return pluginVersion(original) === undefined ? original : '';
  if (!LAUNCHER_MARK.test(original)) return original;
  if (wire.kind === 'toml') return removeTable(original, wire);
  let text = checked(original, wire.path);
  const empty = before?.empty ?? {};
  if (wire.kind === 'mcp') {
    const server = nodeAt(text, [wire.key, SERVER]);
    if (server && isOurs(text, server)) text = prune(remove(text, server), [wire.key], empty);
  } else {
    for (const event of keysOf(nodeAt(text, ['hooks'])).reverse()) {
      for (let hook; (hook = ourHook(text, event));) text = prune(remove(text, hook), ['hooks', event], empty);
    }
    const version = wire.versioned && text !== original && nodeAt(text, ['version']);
    const isAlone = keysOf(nodeAt(text, [])).length === 1;
    // In a file that `connect` began, hooks that the user added since need the version too.
    if (version && (before && before.blank === undefined ? !before.versioned : isAlone))
      text = prune(remove(text, version), [], empty);
  }
  return text !== original && /^\{\s*\}\s*$/.test(text) ? (before ? (before.blank ?? text) : '') : text;
}

/** Undefined when all of the wire is in the text, or (for a server) one that the user wrote under the same name. */
export function gapIn(text: string, wire: Wire): Gap | undefined {
  const absent = { flaw: 'absent' } as const;
  if (wire.kind === 'pointer') return hasBlock(text, POINTER) ? undefined : absent;
  if (wire.kind === 'plugin') {
    const version = pluginVersion(text);
    return version === undefined ? absent : version < PLUGIN_VERSION ? { flaw: 'earlier' } : undefined;
  }
  if (wire.kind === 'hooks' && text.trim() === '') return absent;
  if (wire.kind === 'hooks' ? !hasOurHooks(checked(text, wire.path)) : !serversIn(text, wire.path).includes(SERVER))
    return absent;
  const flaws =
    wire.kind === 'toml' ? [wire.replaced.get(tomlArguments(text))] : upgradesIn(text, wire).map(({ flaw }) => flaw);
  if (flaws.includes('foreign')) return { flaw: 'foreign' };
  const events = wire.kind === 'hooks' ? Object.keys(wire.events).filter((event) => !ourHook(text, event)) : [];
  return events.length > 0 || flaws.includes('earlier') ? { flaw: 'earlier', events } : undefined;
}

/** The names of the MCP servers in a settings file. */
export function serversIn(text: string, path: string): string[] {
  if (path.endsWith('.toml')) {
    const fault = tomlFault(text);
    if (fault) throw unusable(path, fault);
    return Object.keys(tomlServers(text));
  }
  if (text.trim() === '') return [];
  checked(text, path);
  return keysOf(nodeAt(text, [path.startsWith('.vscode/') ? 'servers' : 'mcpServers']));
}

function addPlugin(original: string, wire: WireOf<'plugin'>): string {
  const gap = gapIn(original, wire);
  if (gap?.flaw === 'absent' && original !== '') throw unusable(wire.path, "is not Handshake's plugin", 'Rename it');
  return gap ? wire.text : original;
}

function addTable(original: string, wire: WireOf<'toml'>): string {
  const gap = gapIn(original, wire);
  if (!gap) return original;
  if (gap.flaw !== 'absent')
    return setServerKeys(
      original,
      wire.lines.filter((line) => /^(?:command|args) /.test(line)),
    );
  const text = addBlock(withoutMarkers(original), TOML_MARKERS, wire.lines, wire.path);
  if (tomlFault(text)) throw inline(wire.path);
  return text;
}

function removeTable(original: string, { path }: Wire): string {
  const isOurs = serversIn(original, path).includes(SERVER) && LAUNCHER_MARK.test(tomlArguments(original));
  if (!isOurs) return original;
  const text = removeServerTables(original);
  if (tomlFault(text) ?? SERVER in tomlServers(text)) throw inline(path);
  return text;
}

function tomlArguments(text: string): string {
  return JSON.stringify(valueAt(tomlServers(text), SERVER, 'args') ?? []);
}

function inline(path: string): HandshakeError {
  return unusable(path, 'sets mcp_servers inline', 'Write each server as a [mcp_servers.NAME] table');
}

function upgradesIn(text: string, wire: WireOf<'hooks' | 'mcp'>) {
  const entries =
    wire.kind === 'mcp'
      ? [[nodeAt(text, [wire.key, SERVER]), wire.server] as const]
      : Object.entries(wire.events).map(([event, entry]) => [ourHook(text, event), entry] as const);
  return entries.flatMap(([node, wanted]) => (node ? upgrades(node, wanted, wire.replaced) : []));
}

/** Adds a value at a path, with the containers that it lacks. The segment -1 stands for the end of an array. */
function addAt(text: string, path: JSONPath, value: unknown, file: string, before: Before): string {
  const [parent, key] = [path.slice(0, -1), path.at(-1)];
  const container = nodeAt(text, parent);
  if (!container) return addAt(text, parent, typeof key === 'string' ? { [key]: value } : [value], file, before);
  if (container.type !== (typeof key === 'string' ? 'object' : 'array'))
    throw unusable(file, `has a "${parent.join('.')}" that is not ${typeof key === 'string' ? 'an object' : 'a list'}`);
  if (!container.children?.length) (before.empty ??= {})[parent.join('.')] = interior(text, container);
  return append(text, container, typeof key === 'string' ? key : undefined, value);
}

/** Gives an emptied container its old inside back, or takes it out if `connect` made it. */
function prune(text: string, path: JSONPath, empty: Readonly<Record<string, string>>): string {
  const container = nodeAt(text, path);
  if (!container || container.children?.length) return text;
  const [inside, old] = [interior(text, container), empty[path.join('.')]];
  if (old?.trim() === inside.trim()) return setInterior(text, container, old);
  if (old !== undefined || inside.trim() !== '' || path.length === 0) return text;
  return prune(remove(text, container), path.slice(0, -1), empty);
}

/** Our entry under an event; in a group that the user has added to, our handler alone. */
function ourHook(text: string, event: string): Node | undefined {
  const entries = nodeAt(text, ['hooks', event]);
  const entry = entries?.type === 'array' ? entries.children?.find((node) => isOurs(text, node)) : undefined;
  const handlers = entry?.children?.find((member) => member.children?.[0]?.value === 'hooks')?.children?.[1]?.children;
  return handlers && handlers.length > 1 ? handlers.find((node) => isOurs(text, node)) : entry;
}

function hasOurHooks(text: string): boolean {
  return keysOf(nodeAt(text, ['hooks'])).some((event) => ourHook(text, event));
}

function isOurs(text: string, node: Node): boolean {
  return LAUNCHER_MARK.test(sourceOf(text, node));
}

function keysOf(node: Node | undefined): string[] {
  return node?.type === 'object' ? (node.children ?? []).map((member) => String(member.children?.[0]?.value)) : [];
}

function checked(text: string, path: string): string {
  const fault = jsonFault(text);
  if (fault) throw unusable(path, fault);
  return text;
}

function unusable(path: string, fault: string, fix = 'Correct it'): HandshakeError {
  return new HandshakeError('settings', {
    problem: `${path} ${fault}.`,
    remedy: `${fix}, then run the command again; nothing was changed.`,
  });
}
