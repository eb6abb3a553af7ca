import { isRecord } from '../data';
import { INSTRUCTION_FILES } from '../document/model';
import { parseDocument } from '../document/parse';
import { dropHidden } from '../text/hidden';
import { toInline } from '../text/inline';
import { excerpt, redact } from '../text/secrets';
import { flatten, shorten } from '../text/words';
import { type Command, commandsOf } from './commands';
import { type Folder, readTable, record, text } from './folder';
import { isProduct, type Package, packagesOf } from './packages';
import { isToolingOnly, type Stack, stackOf, stackOfSources } from './stack';

/** A project's root folder. */
export interface TopLevel extends Folder {
  readonly folder: string;
  readonly folders: readonly string[];
}

/** What a repository says of itself. */
export interface Survey {
  readonly name: string;
  readonly description?: string;
  readonly version?: string;
  /** The languages, then the frameworks. */
  readonly stack: readonly string[];
  /** The one that says most about the project. */
  readonly framework?: string;
  readonly commands: readonly Command[];
  readonly packages: readonly Package[];
  readonly folders: readonly string[];
  /** Files that assistants load by themselves, with their text. */
  readonly instructions: readonly { readonly path: string; readonly text: string }[];
  readonly contributing?: string;
  readonly issues?: string;
}

export function readmeOf(top: TopLevel): string {
  const name = top.names.find((each) => /^readme(?:\.md|\.markdown|\.txt)?$/i.test(each));
  return (name && top.read(name)) ?? '';
}

export function survey(top: TopLevel): Survey {
  const manifest = readManifest(top);
  const readme = readReadme(readmeOf(top), text(manifest.description), top.folder);
  const declared = stackOf(top);
  const packages = packagesOf(top, declared);
  const stack = declared.languages.length + packages.length > 0 ? declared : stackOfSources(top);
  const stacks = [stack, ...packages.filter(isProduct).map((inner) => inner.stack)];
  return {
    name: text(manifest.name) ?? readme.title ?? top.folder,
    description: readme.lead,
    version: text(manifest.version),
    stack: namesIn(stacks),
    framework: stacks.flatMap(({ frameworks }) => frameworks)[0],
    commands: commandsOf(top, stack),
    packages,
    folders: top.folders.filter((name) =>
      /^(?:src|source|lib|pkg|app|apps|packages|cmd|internal|crates|server|client|web|tests?|docs)$/.test(name),
    ),
    instructions: INSTRUCTION_FILES.flatMap((path) => {
      const content = top.read(path);
      return content === undefined ? [] : [{ path, text: content }];
    }),
    contributing: top.names.find((name) => /^contributing\.md$/i.test(name)),
    issues: text(manifest.bugs) ?? text(record(manifest.bugs).url),
  };
}

const MOST_FRAMEWORKS = 4;

/** TypeScript or a framework says more than "Node.js". */
function namesIn(stacks: readonly Stack[]): string[] {
  const languages = [...new Set(stacks.flatMap((stack) => stack.languages))];
  const frameworks = [...new Set(stacks.flatMap((stack) => stack.frameworks))];
  const script = ['TypeScript', 'JavaScript', 'Node.js'].filter((name) => languages.includes(name));
  return [...languages.filter((name) => !script.slice(1).includes(name)), ...frameworks.slice(0, MOST_FRAMEWORKS)];
}

/** The package's own table in package.json, Cargo.toml, pyproject.toml or composer.json. */
export function readManifest(top: Pick<TopLevel, 'read'>): Record<string, unknown> {
  const whole = (path: string) => [readTable(top, path)].find((table) => Object.keys(table).length > 0);
  const cargo = () => {
    const { package: own, workspace } = readTable(top, 'Cargo.toml');
    const shared = record(record(workspace).package);
    // A field that the package takes from its workspace is a table: `version.workspace = true`.
    const stated = Object.entries(record(own)).filter(([, value]) => record(value).workspace !== true);
    return (own ?? workspace) && { ...shared, ...Object.fromEntries(stated) };
  };
  const sources = [
    () => !isToolingOnly(top) && whole('package.json'),
    cargo,
    () => readTable(top, 'pyproject.toml').project,
    () => record(readTable(top, 'pyproject.toml').tool).poetry,
    () => whole('package.json'),
    () => whole('composer.json'),
  ];
  for (const source of sources) {
    const table = source();
    if (isRecord(table)) return table;
  }
  return {};
}

/** The line of Current State that gives a manifest's version. */
export function versionLine(version: unknown): string[] {
  const stated = text(version);
  // A package that is never published, or gets its number when it is, has this one.
  return stated && stated !== '0.0.0' ? [`- Version: ${toInline(excerpt(stated, 40))}`] : [];
}

const NO_DESCRIPTION =
  /\bsponsor|special thanks|\bdonat(?:e|ion)s? (?:to|via|here)|buy me a coffee|welcome contributions|contributions are welcome/i;

/** Headings that name no project: one over a notice, which describes none either, and one that any README may have. */
const NOTICE =
  /^\P{L}*(?:(?:important|please|deprecation) )?(?:notes?|notice|warning|important|attention|caution|disclaimer|deprecated|archived|unmaintained|moved|wip|work in progress|todo|(?:table of )?contents|this (?:repo\w*|project) (?:is|has)\b.*)(?:\P{L}*$|[:!])/iu;
const CHAPTER =
  /^\P{L}*(?:read ?me(?:\.md)?|intro(?:duction)?|overview|about|description|welcome|features|getting started|quick ?start|install(?:ation)?|setup|usage|requirements|prerequisites|development|documentation|contributing|licen[cs]e)\P{L}*$/iu;

/** `stated` is the manifest's description. */
function readReadme(markdown: string, stated: string | undefined, folder: string): { title?: string; lead?: string } {
  const readme = parseDocument(redact(dropHidden(markdown.slice(0, 30_000))));
  const plain = (source: string) =>
    flatten(
      source
        .replace(/\[?!\[[^\]]*\][([][^)\]]*[)\]](?:\][([][^)\]]*[)\]])?/g, '')
        .replace(/\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])/g, '$1')
        .replace(/<\/?(?:br|p|div|h\d)\b[^>]*>|&nbsp;/gi, ' ')
        .replace(/<[^>]*>|^>|\*\*/gm, ''),
    );
  const titles = readme.sections.filter(({ level, title }) => level === 1 && !NOTICE.test(plain(title)));
  const letters = (name: string) => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  const own = titles.find(({ title }) => letters(plain(title)) === letters(folder));
  const first = own ?? readme.sections.find(({ title }) => !NOTICE.test(plain(title)));
  const title = plain((own ?? titles[0])?.title ?? '');
  // No list holds every notice. A name is the folder's, or comes again in the text, or has each word in capitals.
  const isName =
    letters(title).includes(letters(folder)) ||
    letters(readme.text).split(letters(title)).length > 2 ||
    !/ \p{Ll}|[!?]\P{L}*$/u.test(title);
  // Under a banner in HTML, the first heading is that of any chapter.
  const isTitle =
    first?.level === 1 || readme.blocks[0]?.section || letters(first?.title ?? '').includes(letters(folder));
  const opening = readme.blocks.filter(
    ({ section }) => !section || (isTitle && section === first) || section.role === 'identity',
  );
  const leadIn = (...kinds: string[]) =>
    opening
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ span }) => readme.text.slice(span.start, span.end))
      .filter((source) => !NO_DESCRIPTION.test(source.replace(/\[?!\[.*/g, '')))
      .map(plain)
      .find(
        (paragraph) =>
          paragraph.length >= 12 && /\s|\P{ASCII}/u.test(paragraph) && !/^\[|^[:|]| [|·•] |^todo\b/i.test(paragraph),
      );
  // HTML at the top is more often a logo, badges or a sponsor's slogan than a description.
  const lead = leadIn('paragraph', 'quote') ?? (stated && redact(stated)) ?? leadIn('html');
  const sentences = lead && (/^.{40,300}[.!?。](?= |$)/.exec(lead)?.[0] ?? shorten(lead, 300));
  return {
    title: isName && !CHAPTER.test(title) ? text(title) : undefined,
    lead: sentences?.replace(/:$/, '.'),
  };
}
