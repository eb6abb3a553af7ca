import type { JSONPath, Node } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { isRecord } from '../data';
import { marker } from '../document/markers';
import { HandshakeError } from '../errors';
import { addBlock, hasBlock, removeBlock } from './blocks';
import { append, interior, jsonFault, nodeAt, remove, setInterior, sourceOf } from './jsonc';
import { LAUNCHER_MARK } from './names';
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

const SERVER = 'handshake';
const NEW_JSON = '{}\n';
const MARKERS = {
  toml: { begin: '# handshake:begin', end: '# handshake:end' },
  pointer: { begin: marker('begin', 'pointer'), end: marker('end', 'pointer') },
};

/** The text with whatever of the wire is missing. Notes in `before` what the change hides. */
export function addWire(original: string, wire: Wire, before: Before): string {
  if ('lines' in wire) {
    if (wire.kind === 'toml' && serversIn(original, wire.path).includes(SERVER)) return original;
    const text = addBlock(original, MARKERS[wire.kind], wire.lines, wire.path);
    if (wire.kind === 'toml' && tomlFault(text))
      throw unusable(wire.path, 'sets mcp_servers inline', 'Write each server as a [mcp_servers.NAME] table');
    return text;
  }
  const isBlank = original.trim() === '';
  if (isBlank) before.blank = original;
  let text = checked(isBlank ? NEW_JSON : original, wire.path);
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
  if ('lines' in wire) return removeBlock(original, MARKERS[wire.kind], wire.path);
  if (!LAUNCHER_MARK.test(original)) return original;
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
    if (version && (before ? !before.versioned : isAlone)) text = prune(remove(text, version), [], empty);
  }
  return text !== original && /^\{\s*\}\s*$/.test(text) ? (before ? (before.blank ?? text) : '') : text;
}

/** Whether all of the wire is in the text, or (for a server) one that the user wrote under the same name. */
export function hasWire(text: string, wire: Wire): boolean {
  if (wire.kind === 'pointer') return hasBlock(text, MARKERS.pointer);
  if (text.trim() === '') return false;
  if (wire.kind !== 'hooks') return serversIn(text, wire.path).includes(SERVER);
  checked(text, wire.path);
  return Object.keys(wire.events).every((event) => ourHook(text, event));
}

/** The names of the MCP servers in a settings file. */
export function serversIn(text: string, path: string): string[] {
  if (path.endsWith('.toml')) {
    const fault = tomlFault(text);
    if (fault) throw unusable(path, fault);
    const servers = parseToml(text).mcp_servers;
    return isRecord(servers) ? Object.keys(servers) : [];
  }
  if (text.trim() === '') return [];
  checked(text, path);
  return keysOf(nodeAt(text, [path.startsWith('.vscode/') ? 'servers' : 'mcpServers']));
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

function tomlFault(text: string): string | undefined {
  try {
    parseToml(text);
    return undefined;
  } catch (error) {
    return `is not valid TOML${error instanceof TomlError ? ` on line ${error.line}` : ''}`;
  }
}

function unusable(path: string, fault: string, fix = 'Correct it'): HandshakeError {
  return new HandshakeError('settings', {
    problem: `${path} ${fault}.`,
    remedy: `${fix}, then run the command again; nothing was changed.`,
  });
}
