import { HandshakeError } from '../errors';
import { escapeRegExp } from '../claims/numbers';
import { applyEdits, type Span } from '../text/edits';

/** The comment lines around the lines that `connect` adds to a text file. */
export interface Markers {
  readonly begin: string;
  readonly end: string;
}

export function hasBlock(text: string, { begin }: Markers): boolean {
  return text.includes(begin);
}

/** Appends a block after a blank line. It ends as the text did, with a line end or without, so it can be taken back. */
export function addBlock(text: string, markers: Markers, lines: readonly string[], path: string): string {
  if (findBlock(text, markers, path)) return text;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const block = [markers.begin, ...lines, markers.end].join(eol);
  return text === '' || text.endsWith('\n') ? `${text}${text && eol}${block}${eol}` : `${text}${eol}${eol}${block}`;
}

/** Takes out the markers and `lines`, however they were wrapped. Whatever else was put between the markers stays. */
export function removeBlock(text: string, markers: Markers, lines: readonly string[], path: string): string {
  const span = findBlock(text, markers, path);
  if (!span) return text;
  const inside = text.slice(span.start + markers.begin.length, span.end - markers.end.length);
  const others = lines.filter(Boolean).reduce(withoutLine, inside).trim();
  return others === '' ? removeLines(text, span) : applyEdits(text, [{ span, text: others }]);
}

function withoutLine(text: string, line: string): string {
  const words = line.split(' ').map(escapeRegExp);
  return text.replace(new RegExp(String.raw`(?<!\S)${words.join('\\s+')}(?: |\r?\n|$)`), '');
}

/** Takes out whole lines, with the blank line that `addBlock` put before them. */
export function removeLines(text: string, span: Span): string {
  const [head, tail] = [text.slice(0, span.start), text.slice(span.end)];
  const eol = text.slice(Math.max(0, span.start - 2), span.end).includes('\r\n') ? '\r\n' : '\n';
  if (tail === '') return head.replace(new RegExp(`(?:${eol}){1,2}$`), '');
  return head.replace(/(?<=\n)\r?\n$/, '') + tail.replace(/^\r?\n/, '');
}

function findBlock(text: string, { begin, end }: Markers, path: string): Span | undefined {
  const [start, stop] = [text.indexOf(begin), text.indexOf(end)];
  if (start < 0 && stop < 0) return undefined;
  if (start >= 0 && stop > start && text.lastIndexOf(begin) === start && text.lastIndexOf(end) === stop)
    return { start, end: stop + end.length };
  const line = text.slice(0, Math.max(text.lastIndexOf(begin), text.lastIndexOf(end))).split('\n').length;
  throw new HandshakeError('marker', {
    problem: `${path} has a Handshake marker without its partner on line ${line}.`,
    remedy: 'Delete the marker or restore the pair, then run the command again; nothing was changed.',
  });
}
