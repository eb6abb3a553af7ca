import { matchesIn } from '../text/matches';
import { listSome } from '../text/words';
import { claimAt, finder, type Proof, quote, spanAt, type Subject } from './candidate';
import { hasAllDefinitions, isTest } from './definitions';
import { type CodeLine, type Evidence, folderOf, isSample } from './evidence';
import type { Claim } from './model';
import { COMPOUND } from './names';
import type { Passage } from './passages';
import { asOf, excuseForUnseen, stanceAt } from './stance';

/** A tool's setting against its config ("line length 100", `strict: true`), and a default against the code. */
export const findSettings = finder((passages) => passages.filter(({ code }) => !code).flatMap(settingsIn), judge);

interface Setting {
  readonly passage: Passage;
  readonly claim: Claim;
  /** Its names in the files. */
  readonly keys: readonly string[];
  readonly value: string;
  readonly offset: number;
  readonly source: 'config' | 'code';
}

const VALUE = String.raw`(?<value>\d+(?:\.\d+)?|[Tt]rue|[Ff]alse)(?![\w%]|[.,-]\d)`;
const LINE_LENGTH = 'line-length line_length max-line-length max_line_length printWidth lineWidth max_width'.split(' ');

const FORMS: readonly { source: Setting['source']; keys?: readonly string[]; pattern: RegExp }[] = [
  {
    source: 'config',
    pattern: new RegExp(String.raw`(?<=\x60)"?(?<key>[a-z][\w-]{3,40})"? ?[:=] ?${VALUE}(?=\x60)`, 'dg'),
  },
  {
    source: 'config',
    keys: LINE_LENGTH,
    pattern:
      /\b(?:line[ -](?:length|width)|print width)(?: limit)?(?:\W{1,6}|\b(?:is|of|max|maximum)\b){1,4}(?<value>\d{2,3})\b/dgi,
  },
  {
    source: 'config',
    keys: LINE_LENGTH,
    pattern: /\b(?<value>\d{2,3})[ -](?:char(?:acter)?s?|columns?) (?:max )?line (?:length|width|limit)/dgi,
  },
  {
    source: 'code',
    pattern: new RegExp(
      String.raw`(?<=\x60)(?<key>[A-Za-z]\w{4,60})\x60\**:? \(?(?:\w+, )?[Dd]efaults?(?: to| is)?:? \x60?${VALUE}(?! ?(?:[a-z]|[KMG]i?B))`,
      'dg',
    ),
  },
];

function settingsIn(passage: Passage): Setting[] {
  return FORMS.flatMap(({ source, keys, pattern }) =>
    matchesIn(passage.text, pattern).flatMap(({ index, 0: whole, groups: { key = '', value = '' } = {}, indices }) => {
      if (source === 'code' && !COMPOUND.test(key)) return [];
      const offset = indices?.groups?.value?.[0] ?? index;
      return { passage, claim: claimAt('setting', passage, index, whole), keys: keys ?? [key], value, offset, source };
    }),
  );
}

const CONFIGS =
  /^(?:tsconfig(?:\.base)?\.json|\.prettierrc(?:\.\w+)?|prettier\.config\.\w+|biome\.jsonc?|\.oxfmtrc\.jsonc?|pyproject\.toml|\.?ruff\.toml|setup\.cfg|\.flake8|mypy\.ini|\.?rustfmt\.toml|\.editorconfig)$/;

/** The lines of the tools' configs beside the text and above it. */
async function configLines({ folder }: Subject, evidence: Evidence): Promise<CodeLine[]> {
  const paths: string[] = [];
  for (let at = folder; ; at = folderOf(at)) {
    paths.push(...evidence.children(at).flatMap((name) => (CONFIGS.test(name) ? at + name : [])));
    if (at === '') break;
  }
  const files = await Promise.all(paths.map(async (path) => ({ path, whole: (await evidence.read(path)) ?? '' })));
  return files.flatMap(({ path, whole }) => whole.split('\n').map((text) => ({ path, text })));
}

async function codeLines(name: string, evidence: Evidence): Promise<readonly CodeLine[]> {
  const usage = await evidence.usage(name);
  const sets = ({ path }: CodeLine) => !isTest(path) && !isSample(path);
  return usage && hasAllDefinitions(usage) ? usage.definitions.filter(sets) : [];
}

async function judge(setting: Setting, subject: Subject, evidence: Evidence): Promise<Proof> {
  const { passage, claim, keys, value, offset, source } = setting;
  const lines = await (source === 'code' ? codeLines(keys[0] ?? '', evidence) : configLines(subject, evidence));
  const assignment = new RegExp(
    String.raw`^[^#/]*?(?<![\w-])(?:${keys.join('|')})["']?(?: ?: ?[A-Za-z][\w[\]| .]{0,40})? *(?::=|[:=]) *(?:Field\((?:default=)?)?${VALUE}(?= *(?:$|[,;)}#/\r]))`,
  );
  const found = lines.flatMap(({ path, text }) => {
    const set = text.length < 400 ? assignment.exec(text)?.groups?.value : undefined;
    return set === undefined ? [] : { path, value: set };
  });
  const plain = (text: string) => (/^\d/.test(text) ? Number(text) : text.toLowerCase());
  const agreeing = found.find((each) => plain(each.value) === plain(value));
  if (agreeing) return { kind: 'match', evidence: `${quote(agreeing.path)} sets it to ${value}.`, path: agreeing.path };
  const [first] = found;
  if (!first) return undefined;
  const stance = stanceAt(passage, claim.span);
  const known = listSome([...new Set(found.map((each) => each.value))], 3, ' or ');
  return (
    excuseForUnseen({ ...stance, example: undefined }) ?? {
      kind: 'mismatch',
      rule: source === 'code' ? 'other-default' : 'other-setting',
      known,
      source: first.path,
      info: asOf(stance).info || subject.genre === 'guide',
      evidence: `${quote(claim.text.replace(/[`*(]/g, ''))} is wrong: ${quote(first.path)} has ${known}.`,
      fix: known === first.value ? { span: spanAt(passage, offset, value), text: known, safe: false } : undefined,
    }
  );
}
