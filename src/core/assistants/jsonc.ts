import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { applyEdits, insertAt } from '../text/edits';

// jsonc-parser's own `modify` reformats the lines around an edit. Here `remove` undoes `append` to the byte.

const MAX_DEPTH = 200;
const COMMENT = /\/\/[^\r\n]*|\/\*[^]*?\*\//g;
const TRIVIA = /(?:\s|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
const SAME_LINE_COMMENTS = /(?:[ \t]*(?:\/\/[^\r\n]*|\/\*[^\r\n]*?\*\/))*(?:[ \t]+(?=[\r\n]))?/y;

/** Why a text is not one JSON object, comments and trailing commas allowed; undefined when it is. */
export function jsonFault(text: string): string | undefined {
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\\n]|\\.)*"|[[\]{}]/g)) {
    depth += token === '[' || token === '{' ? 1 : token === ']' || token === '}' ? -1 : 0;
    if (depth > MAX_DEPTH) return `is nested more than ${MAX_DEPTH} levels deep`;
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return root?.type === 'object' ? undefined : 'does not hold a JSON object';
  const cause = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, ' $&');
  return `is not valid JSON on line ${text.slice(0, first.offset).split('\n').length}: ${cause.toLowerCase()}`;
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, end(node));
}

/** What stands between a container's brackets. */
export function interior(text: string, container: Node): string {
  return sourceOf(text, container).slice(1, -1);
}

export function setInterior(text: string, container: Node, inside: string): string {
  return applyEdits(text, [{ span: { start: container.offset + 1, end: end(container) - 1 }, text: inside }]);
}

/** Adds a last member to an object (with `key`) or an array, in the file's own indentation and line ends. */
export function append(text: string, container: Node, key: string | undefined, value: unknown): string {
  const eol = /\r\n|\n/.exec(text)?.[0] ?? '\n';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const name = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const onLines = (indent: string) =>
    `\n${name}${JSON.stringify(value, undefined, unit)}`.replaceAll('\n', eol + indent);
  const outer = indentAt(text, container.offset);
  const last = container.children?.at(-1);
  if (!last) {
    const inside = interior(text, container);
    const kept = inside.slice(0, skip(SAME_LINE_COMMENTS, inside, inside.trimEnd().length));
    const tail = inside.slice(kept.length);
    return setInterior(text, container, kept + onLines(outer + unit) + (tail.includes('\n') ? tail : eol + outer));
  }
  const comma = commaAfter(text, last);
  const at = skip(SAME_LINE_COMMENTS, text, comma === undefined ? end(last) : comma + 1);
  const isOneLine = !sourceOf(text, container).includes('\n');
  const member = isOneLine ? ` ${name}${JSON.stringify(value)}` : onLines(indentAt(text, last.offset) || outer);
  return applyEdits(
    text,
    comma === undefined ? [insertAt(end(last), ','), insertAt(at, member)] : [insertAt(at, `${member},`)],
  );
}

/** Takes a value out of its container, with its key, its comma and the space that leads to it. */
export function remove(text: string, value: Node): string {
  const member = value.parent?.type === 'property' ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const comma = own ?? (previous && commaAfter(text, previous));
  const from = previous ? end(previous) : (member.parent?.offset ?? 0);
  const gap = text.slice(from, member.offset);
  const kept = gap.replace(/\r?\n[ \t]*$| $/, '');
  // A line end must stay where it ends a comment and nothing else would.
  const lastComment = [...kept.matchAll(COMMENT)].at(-1)?.[0] ?? '';
  const endsComment =
    lastComment.startsWith('//') &&
    kept.endsWith(lastComment) &&
    !/^[ \t]*,?[ \t]*[\r\n]/.test(text.slice(end(member)));
  const start = endsComment ? member.offset : from + kept.length;
  return applyEdits(text, [
    { span: { start, end: end(member) }, text: '' },
    ...(comma === undefined ? [] : [{ span: { start: comma, end: comma + 1 }, text: '' }]),
  ]);
}

function commaAfter(text: string, member: Node): number | undefined {
  const next = skip(TRIVIA, text, end(member));
  return text[next] === ',' ? next : undefined;
}

function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return from + (pattern.exec(text)?.[0].length ?? 0);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function end(node: Node): number {
  return node.offset + node.length;
}
