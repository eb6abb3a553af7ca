import { distance } from 'fastest-levenshtein';
import { isAlias, isMap, isNode, isScalar, isSeq, type Node, type Document as YamlDocument } from 'yaml';
import type { Span } from '../text/edits';
import { excerpt } from '../text/secrets';
import { flatten } from '../text/words';
import type { InstanceProblem } from './instance';

/** One entry of a YAML mapping or list, with its place in the file. */
export interface Field {
  /** The key in lower case; for an entry of a list, the list's. */
  readonly name: string;
  readonly written: string;
  readonly key: Span;
  readonly span: Span;
  /** Undefined when the entry is empty. */
  readonly node: Node | undefined;
}

type Detail = Partial<Pick<InstanceProblem, 'code' | 'message' | 'blocking' | 'fix'>>;

/** Walks a frontmatter's YAML tree and gathers what is wrong with it. */
export class FieldReader {
  readonly problems: InstanceProblem[] = [];

  constructor(
    private readonly tree: YamlDocument.Parsed,
    private readonly offset: number,
  ) {}

  root(span: Span): Field {
    return { name: 'the frontmatter', written: '', key: span, span, node: this.resolve(this.tree.contents) };
  }

  report(severity: InstanceProblem['severity'], span: Span, summary: string, detail: Detail = {}): void {
    this.problems.push({ code: 'schema', severity, span, summary, message: summary, blocking: false, ...detail });
  }

  /** The entries of a mapping by name. Anything but a mapping or an empty entry is reported. */
  mapping(field: Field | undefined, path: string, example: string): Map<string, Field> {
    const fields = new Map<string, Field>();
    if (!field?.node) return fields;
    if (!isMap(field.node)) {
      this.report('error', field.span, `${path} must hold keys with values, such as ${example}.`, { blocking: true });
      return fields;
    }
    for (const pair of field.node.items) {
      const written = isScalar(pair.key) ? String(pair.key.value) : String(pair.key);
      const key = this.spanOf(pair.key) ?? field.key;
      const name = asName(written);
      if (fields.has(name)) this.report('error', key, `${path} has the same key twice.`, { blocking: true });
      const node = this.resolve(pair.value);
      fields.set(name, { name, written, key, span: (node && this.spanOf(pair.value)) ?? key, node });
    }
    return fields;
  }

  /** The entries of a list. A single entry may stand without brackets. */
  list(field: Field): Field[] {
    if (!isSeq(field.node)) return field.node ? [field] : [];
    return field.node.items
      .map((item) => ({ ...field, span: this.spanOf(item) ?? field.span, node: this.resolve(item) }))
      .filter(({ node }) => node);
  }

  /** A scalar as it was typed, so that 007 and 1.10 keep their zeros. */
  text(field: Field | undefined): string | undefined {
    return isScalar(field?.node) ? (field.node.source ?? String(field.node.value)).trim() : undefined;
  }

  /** Any entry as JSON data. */
  data(field: Field | undefined): unknown {
    return field?.node && JSON.parse(JSON.stringify(field.node.toJS(this.tree, { maxAliasCount: -1 }) ?? null));
  }

  /** One of `choices` in any letter case; anything else is reported, and gives undefined. */
  choice<Name extends string>(field: Field, path: string, choices: readonly Name[]): Name | undefined {
    const written = this.text(field) ?? '';
    const found = choices.find((choice) => choice === asName(written));
    if (found) return found;
    const expected = `${path} must be ${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`;
    const { hint, fix } = suggest(written, choices, field.span);
    const message = `${expected}${written ? `, not ${quote(written)}` : ''}.${hint}`;
    this.report('error', field.span, `${expected}.${hint}`, { message, fix, blocking: true });
    return undefined;
  }

  /** Reports a key that is not in `known`. A slip of a known name is an error, since its entry would be ignored. */
  unknown(field: Field, path: string, known: readonly string[], severity: InstanceProblem['severity']): void {
    const { hint, fix } = suggest(field.written, known, field.key);
    const blocking = fix !== undefined || severity === 'error';
    const ending = hint || ` Known: ${known.join(', ')}.`;
    const message = `${quote(field.written)} is not known in ${path}.${ending}`;
    const summary = `${path} has a key that is not known.${ending}`;
    this.report(blocking ? 'error' : severity, field.key, summary, { message, fix, blocking });
  }

  private resolve(node: unknown): Node | undefined {
    const target = isAlias(node) ? node.resolve(this.tree) : node;
    return isNode(target) && !(isScalar(target) && target.value === null) ? target : undefined;
  }

  private spanOf(node: unknown): Span | undefined {
    const range = isNode(node) ? node.range : undefined;
    return range ? { start: this.offset + range[0], end: this.offset + range[1] } : undefined;
  }
}

/** A key or level without the differences that carry no meaning: letter case, spaces around it, the kind of dash. */
export function asName(written: string): string {
  return flatten(written.normalize('NFKC'))
    .toLowerCase()
    .replace(/[\u2010-\u2015\u2212]/g, '-');
}

/** The known name that `written` is a slip of, as a sentence to append and as a fix. */
export function suggest(
  written: string,
  known: readonly string[],
  span: Span,
): { hint: string; fix?: InstanceProblem['fix'] } {
  const letters = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const typed = letters(written.slice(0, 100));
  const [best] = known
    .map((name) => ({ name, edits: distance(typed, letters(name)) }))
    .sort((a, b) => a.edits - b.edits);
  if (!best || best.edits > (best.name.length < 4 ? 0 : best.name.length < 9 ? 2 : 3)) return { hint: '' };
  if (best.edits * 2 > typed.length) return { hint: '' };
  const safe = best.edits <= 2 && best.name !== 'open';
  const fix = { title: `Change to ${best.name}`, edits: [{ span, text: best.name }], safe };
  return { hint: ` Did you mean "${best.name}"?`, fix };
}

export function quote(written: string): string {
  return `"${excerpt(written, 40)}"`;
}

/** Nothing, or the dots that stand where a value is still to be written. */
export function isBlank(value: unknown): boolean {
  if (typeof value === 'string') return /^\s*(?:\.{3}|…)?\s*$/.test(value);
  return value === undefined || value === null || (typeof value === 'object' && Object.values(value).every(isBlank));
}
