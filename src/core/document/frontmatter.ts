import { isMap, isNode, isScalar } from 'yaml';
import { isRecord } from '../data';
import type { Span } from '../text/edits';
import type { Lines } from '../text/lines';
import { parseYaml } from '../text/yaml';
import type { Frontmatter, Problem } from './model';

/** The version of the handshake file format, kept in the frontmatter's `format`. */
export const HANDSHAKE_FORMAT = 1;

const OPENING = /^\uFEFF?---([a-z]*)\s*$/i;
const CLOSING = /^(?:---|\.\.\.)\s*$/;
const FIELD = /^["']?[\w-]+(?: \w+)?["']?\s*:(?:\s|$)/;
const OUR_FIELD = /^["']?(?:handshake|type|(?:last[ _-]?)?updated|convention|party|criteria)["']?\s*:/i;

/** Finds the frontmatter, also below blank lines, a comment or a title. `from` is the first line to look at. */
export function readFrontmatter(
  text: string,
  lines: Lines,
  from = 0,
): { frontmatter?: Frontmatter; problems: Problem[] } {
  let open = from;
  let titled = false;
  for (; open < Math.min(lines.count, from + 12) && !OPENING.test(lines.at(open)); open++) {
    titled ||= lines.at(open).trim() !== '';
  }
  const language = OPENING.exec(lines.at(open))?.[1]?.toLowerCase();
  if (language === undefined) return { problems: [] };

  let close = open + 1;
  while (close < lines.count && !CLOSING.test(lines.at(close))) close++;
  const inside = Array.from({ length: Math.min(close - open - 1, 200) }, (_, index) => lines.at(open + 1 + index));
  const first = inside.find((line) => line.trim() !== '' && !/^\s*#|^<{7}/.test(line));
  const ours = inside.some((line) => OUR_FIELD.test(line));
  const onlyFields = first !== undefined && FIELD.test(first);
  // Below a title, two rules with text between them are ordinary Markdown.
  const prose = inside.some((line) => /^(?:#{2,6} |\*\*)/.test(line));
  const startsAtOnce = (inside[0] ?? '').trim() !== '' && !inside[0]?.startsWith('#');
  if (titled ? !(ours && onlyFields && !prose) : !(onlyFields || ours || startsAtOnce || inside.length === 0)) {
    return { problems: [] };
  }

  const broken = (cause: string, span: Span): Problem => ({
    code: 'frontmatter',
    message: `has broken YAML frontmatter on line ${lines.position(span.start).line}: ${cause}`,
    remedy: 'Correct that line.',
    span,
  });
  if (close === lines.count) {
    return { problems: onlyFields ? [broken('no closing --- line follows', lines.span(open))] : [] };
  }

  const body = lines.span(open + 1, close);
  const yaml = ['', 'yaml', 'yml', 'json'].includes(language)
    ? parseYaml(text.slice(body.start, body.end))
    : ({ ok: false, message: `only YAML is read, not "${language}"`, span: { start: 0, end: 0 } } as const);
  const fields = new Map<string, { value: unknown; span: Span }>();
  const frontmatter = { span: lines.span(open, close + 1), body, yaml, fields };
  const shift = (start: number, end: number) => ({ start: body.start + start, end: body.start + end });
  if (!yaml.ok) return { frontmatter, problems: [broken(yaml.message, shift(yaml.span.start, yaml.span.end))] };
  if (yaml.value === null) return { frontmatter, problems: [] };
  if (!isRecord(yaml.value) || !isMap(yaml.tree.contents)) {
    return { frontmatter, problems: [broken('it is not a list of "name: value" lines', lines.span(open + 1))] };
  }

  for (const { key, value } of yaml.tree.contents.items) {
    if (!isScalar(key) || !isNode(value)) continue;
    const name = String(key.value);
    fields.set(name.toLowerCase(), { value: yaml.value[name], span: shift(value.range[0], value.range[1]) });
  }
  return { frontmatter, problems: newerFormat(fields) };
}

function newerFormat(fields: Frontmatter['fields']): Problem[] {
  const format = fields.get('format');
  if (!format || !fields.has('handshake') || !(Number(format.value) > HANDSHAKE_FORMAT)) return [];
  const message = `is in format ${String(format.value)}, and this version of Handshake knows format ${HANDSHAKE_FORMAT}`;
  return [{ code: 'newer-format', message, remedy: 'Update Handshake.', span: format.span }];
}
