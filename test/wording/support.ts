import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fold } from '../../src/core/profile/speech';
import { mutable, wordListsIn } from '../support/alternatives';

const SOURCE = join(__dirname, '..', '..', 'src');
const CORE = join(SOURCE, 'core');

export const FIXTURES = readdirSync(__dirname).filter((file) => file.endsWith('.txt'));

/**
 * A fixture of this folder. Its lines:
 *
 * - `@covers` names files, from src/core. Without any one alternative of their word lists, some example must read otherwise.
 * - `@vocabulary` names their constants and functions whose alternatives are left without examples.
 * - `[reader argument]` names the function, in the fixture's file under readers/, that reads the examples after it.
 * - `label: text | text` gives what it must say of each text, `-` for nothing. `{a|b}` is one text for each.
 *   ⏎ is a line end, ⇥ a tab and ¦ a bar.
 */
export async function wordingsOf(name: string) {
  const listed = (key) => listedIn(name, key);
  const examples = examplesIn(textOf(name));
  const { load, mutants } = await mutable(
    `export { ${[...new Set(examples.map(({ reader }) => reader))].join(', ')} } from './readers/${name.replace('.txt', '')}'`,
    __dirname,
    listed('covers').map((file) => join(CORE, `${file}.ts`)),
    (owner) => listed('vocabulary').includes(owner),
  );
  const whole = load();
  const labels = new Map();
  for (const example of examples) labels.set(example, await read(whole, example));
  let last = 0;
  const isNeeded = async (mutant) => {
    const [readers, sign] = [load(mutant), wordsOf(mutant.sign)];
    // For speed: the examples of one list stand together, so the search goes on where the last one ended.
    const all = [...examples.slice(last), ...examples.slice(0, last)];
    const near = all.filter(({ words }) => words.includes(sign.trim()));
    for (const each of new Set([...near.filter(({ words }) => words.includes(sign)), ...near, ...all])) {
      if ((await read(readers, each)) === labels.get(each)) continue;
      last = examples.indexOf(each);
      return true;
    }
    return false;
  };
  return {
    mutants,
    misread: () =>
      examples.flatMap((each) =>
        labels.get(each) === each.label
          ? []
          : `${each.reader}: "${each.text}" is ${labels.get(each)}, not ${each.label}`,
      ),
    async needless() {
      const found = [];
      for (const mutant of mutants) if (!(await isNeeded(mutant))) found.push(mutant);
      return found.map(({ file, line, raw }) => `${file.slice(CORE.length + 1)}:${line} ${raw}`);
    },
  };
}

/** The source files that no fixture covers and that have patterns with alternatives, each with how many patterns. */
export function uncovered(): string[] {
  const covered = FIXTURES.flatMap((name) => listedIn(name, 'covers')).map((file) => join(CORE, `${file}.ts`));
  // test/claims/rules.test.ts does for these rows what the fixtures do for the rest.
  const rows = join(CORE, 'claims', 'wording');
  return readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    const file = join(SOURCE, path);
    const found = path.endsWith('.ts') && !covered.includes(file) && !file.startsWith(rows) ? wordListsIn(file) : [];
    return found.length > 0 ? `${path.replaceAll('\\', '/')} ${found.length}` : [];
  });
}

export const textOf = (name) => readFileSync(join(__dirname, name), 'utf8').replaceAll('\r', '');

function listedIn(name: string, key: string): string[] {
  return [...textOf(name).matchAll(new RegExp(`^@${key} (.*)`, 'gm'))].flatMap(([, all]) => all.split(' '));
}

async function read(readers, { reader, argument, text }) {
  try {
    return String((await readers[reader](text, argument)) ?? '') || '-';
  } catch (error) {
    return String(error);
  }
}

function examplesIn(fixture: string) {
  let [reader, argument] = ['', ''];
  return fixture.split('\n').flatMap((line) => {
    if (line.startsWith('[')) [reader, argument] = line.slice(1, -1).split(/ (.*)/);
    return labelled(line).map(([label, text]) => {
      // The product puts this word in the place of a quotation.
      const words = wordsOf(/["`]/.test(text) ? `${text} quotation` : text);
      return { reader, argument, label, text, words };
    });
  });
}

function wordsOf(text: string): string {
  return ` ${fold(text)
    .replace(/[^\p{L}\p{M}]+/gu, ' ')
    .trim()} `;
}

function labelled(line: string): string[][] {
  if (/^(?:[#@[]|$)/.test(line)) return [];
  const [label, texts] = line.split(/: (.*)/);
  return texts.split(' | ').flatMap((text) => expand(text).map((each) => [label, each]));
}

function expand(text: string): string[] {
  const [group, list] = /\{([^{}]*\|[^{}]*)\}/.exec(text) ?? [];
  if (!group) return [text.replaceAll('⏎', '\n').replaceAll('⇥', '\t').replaceAll('¦', '|')];
  return list.split('|').flatMap((words) => expand(text.replace(group, () => words)));
}
