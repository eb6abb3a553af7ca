import { RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { build } from 'esbuild';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import ts from 'typescript';

/** A regular expression, or a string or template that is part of one. `${…}` is one character of the private use area. */
interface Literal {
  node: ts.Node;
  text: string;
  flags?: string;
  /** The constant or function that it stands in. */
  owner: string;
  alternatives: { start: number; raw: string; line: number }[];
}

const HOLE = /[\uF000-\uF0FF]/g;

/** The literals of a source file that have alternatives with words in them, at any depth. */
export function wordListsIn(file: string): Literal[] {
  const source = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true);
  const found: Literal[] = [];
  const visit = (node, owner) => {
    const { text, flags } = patternOf(node);
    const line = () => source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
    const alternatives = text?.includes('|') ? alternativesIn(text).map((each) => ({ ...each, line: line() })) : [];
    if (alternatives.length > 0) found.push({ node, text, flags, owner, alternatives });
    else ts.forEachChild(node, (child) => visit(child, owner));
  };
  for (const statement of source.statements)
    visit(statement, (statement.declarationList?.declarations[0] ?? statement).name?.getText());
  return found;
}

function patternOf(node): { text?: string; flags?: string } {
  if (ts.isRegularExpressionLiteral(node)) {
    const [, text, flags] = /^\/(.*)\/(\w*)$/.exec(node.text);
    return { text, flags };
  }
  if (!ts.isStringLiteralLike(node) && !ts.isTemplateExpression(node)) return {};
  const parts = ts.isTemplateExpression(node) ? [node.head, ...node.templateSpans.map((span) => span.literal)] : [node];
  const key = ts.isTaggedTemplateExpression(node.parent) ? 'rawText' : 'text';
  return { text: parts.map((part, at) => (at ? String.fromCharCode(0xefff + at) : '') + part[key]).join('') };
}

const parsed = (text) => new RegExpParser().parsePattern(text, 0, text.length, { unicode: /\\p\{/i.test(text) });

function alternativesIn(text: string) {
  const found = [];
  // In guard-words.ts, <a|b> names rows of a table.
  const masked = text.replace(/(?<!\(\?)<[a-zA-Z|]+\+?>/g, (rows) => '.'.repeat(rows.length));
  const hasWord = ({ elements }) => elements.some(({ type, raw }) => type === 'Character' && /^\p{L}$/u.test(raw));
  try {
    visitRegExpAST(parsed(masked), {
      onAlternativeEnter(node) {
        if (node.parent.alternatives.length > 1 && hasWord(node)) found.push({ start: node.start, raw: node.raw });
      },
    });
  } catch {
    // It is no pattern.
  }
  return found;
}

/**
 * Compiles `entry` once. `load()` gives its exports afresh, and `load(mutant)` gives them as they would be without one
 * alternative in the source, so that prefilters and earlier rows have their say.
 */
export async function mutable(
  entry: string,
  folder: string,
  files: string[],
  isVocabulary: (owner: string) => boolean,
) {
  const literals: (Literal & { file: string })[] = [];
  const rewritten = new Map(
    files.map((file) => {
      let contents = readFileSync(file, 'utf8');
      for (const literal of wordListsIn(file).toReversed()) {
        if (isVocabulary(literal.owner)) continue;
        const { node } = literal;
        const holes = (node.templateSpans ?? []).map(({ expression }) => expression.getText());
        const call = `literalAt(${[literals.push({ ...literal, file }) - 1, ...holes].join(', ')})`;
        const code = ts.isTaggedTemplateExpression(node.parent) ? `({ raw: [${call}] })` : call;
        contents = contents.slice(0, node.getStart()) + code + contents.slice(node.end);
      }
      return [file, contents];
    }),
  );
  const setup = (plugin) =>
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) =>
      rewritten.has(path) ? { contents: rewritten.get(path), loader: 'ts' } : undefined,
    );
  const { outputFiles } = await build({
    stdin: { contents: entry, resolveDir: folder },
    plugins: [{ name: 'word lists', setup }],
    bundle: true,
    packages: 'external',
    platform: 'node',
    write: false,
  });
  const run = new Function('module', 'require', 'literalAt', outputFiles[0].text);
  const required = createRequire(__filename);
  const load = (mutant?) => {
    const module = { exports: {} };
    run(module, required, (index, ...holes) => {
      const { text, flags } = literals[index];
      const own = mutant?.index === index ? `${text.slice(0, mutant.start)}\uFFFF${text.slice(mutant.start)}` : text;
      const source = holes.length > 0 ? own.replace(HOLE, (hole) => holes[hole.charCodeAt(0) - 0xf000]) : own;
      return flags === undefined ? source : new RegExp(source, flags);
    });
    return module.exports;
  };
  const mutants = literals.flatMap(({ file, alternatives }, index) =>
    alternatives.map((each) => ({ ...each, file, index, sign: signOf(each.raw) })),
  );
  return { load, mutants };
}

/** The longest run of letters that an alternative always has. The examples that have it are tried first. */
function signOf(raw: string): string {
  const { elements } = parsed(raw).alternatives[0];
  const letters = elements.map((each) => (/^[\p{L} ]$/u.test(each.raw) ? each.raw : '|')).join('');
  return letters.split('|').reduce((longest, run) => (run.trim().length > longest.length ? run.trim() : longest), '');
}
