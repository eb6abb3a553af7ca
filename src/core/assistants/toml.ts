import { parse, TomlError } from 'smol-toml';
import { isRecord } from '../data';
import { applyEdits, type Span } from '../text/edits';
import { type Markers, removeLines } from './blocks';

// Codex and other programs edit this file by structure: they put tables between our markers, and may drop a marker.

export const TOML_MARKERS: Markers = { begin: '# handshake:begin', end: '# handshake:end' };

const HEADER = /^[ \t]*\[.*/gm;
const SERVER_HEADER = /^\s*\[+\s*(["']?)mcp_servers\1\s*\.\s*(["']?)handshake\2\s*([.\]])/;
const MARKER_LINE = /^# handshake:(?:begin|end)[ \t]*\r?\n|(?:^|\r?\n)# handshake:(?:begin|end)[ \t]*(?![^])/gm;

export function tomlFault(text: string): string | undefined {
  try {
    parse(text);
    return undefined;
  } catch (error) {
    return `is not valid TOML${error instanceof TomlError ? ` on line ${error.line}` : ''}`;
  }
}

/** The MCP servers of a valid text, by name. */
export function tomlServers(text: string): Record<string, unknown> {
  const servers = parse(text).mcp_servers;
  return isRecord(servers) ? servers : {};
}

export function withoutMarkers(text: string): string {
  return text.replace(MARKER_LINE, '');
}

/** Takes out the table of the server "handshake", the tables under it and the markers, and nothing else. */
export function removeServerTables(original: string): string {
  let text = withoutMarkers(original);
  for (let span; (span = serverTables(text).at(-1));) text = removeLines(text, span);
  return text;
}

/** Gives keys of that server's own table the values of `lines`, each "key = value". */
export function setServerKeys(text: string, lines: readonly string[]): string {
  const span = serverTables(text).find(({ isOwn }) => isOwn);
  if (!span) return text;
  const set = (table: string, line: string) => {
    const pair = new RegExp(
      String.raw`^${line.split(' ')[0]}\s*=\s*(?:\[(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\]])*\]|.*)`,
      'm',
    );
    return table.replace(pair, () => line);
  };
  return applyEdits(text, [{ span, text: lines.reduce(set, text.slice(span.start, span.end)) }]);
}

/** Each from its header to the end of its last value. Comments after that belong to what follows. */
function serverTables(text: string): (Span & { isOwn: boolean })[] {
  const lines = [...text.matchAll(HEADER)];
  // A line inside a long string or a list can look like a header, but then the text before it is not whole.
  const isHeader = ({ index }: RegExpExecArray) => !tomlFault(text.slice(0, index));
  return lines.flatMap((line, at) => {
    const name = SERVER_HEADER.exec(line[0]);
    if (!name || !isHeader(line)) return [];
    const body = text.slice(line.index, lines.slice(at + 1).find(isHeader)?.index);
    const last = [...body.matchAll(/^[ \t]*[^#\s].*/gm)].at(-1) ?? line;
    return [{ start: line.index, end: line.index + last.index + last[0].length, isOwn: name[3] === ']' }];
  });
}
