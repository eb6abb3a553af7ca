import { BLANK } from '../document/inline';
import { matchesIn } from '../text/matches';
import { claimAt } from './candidate';
import { lastPart } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';

/** Words that may name a path. */
export interface Mention {
  readonly claim: Claim;
  readonly passage: Passage;
  /** As written, without a line number, a glob's tail or escapes. */
  readonly path: string;
  /** `vague` could as well be `lat/lng` or `router.push`: it is a claim only if the project has or had it. */
  readonly shape: 'file' | 'folder' | 'vague';
  /** Where it stands. An argument is a word of a longer command or expression. Only its `list` can make a plain word a path. */
  readonly place: 'code' | 'prose' | 'link' | 'argument' | 'tree' | 'list';
  /** The claim's words are only a part of the path, as in a tree or a list in braces. */
  readonly isPart?: boolean;
  /** The entries of its list, table or tree, itself included. */
  readonly peers?: readonly Mention[];
  /** A link that counts only from the text's own folder. */
  readonly isImport?: boolean;
}

const found = new WeakMap<Passage, Mention[]>();

export function mentionsIn(passage: Passage): Mention[] {
  const mentions = found.get(passage) ?? (passage.code ? inCodeBlock(passage) : inText(passage));
  found.set(passage, mentions);
  return mentions;
}

export function isShell({ code }: Passage): boolean {
  return /^(?:|sh|bash|zsh|fish|shell|console|terminal|powershell|pwsh|ps1|cmd|bat|text|txt|plaintext|plain)$/.test(
    code?.language ?? '-',
  );
}

/** A sample names a file in a comment or an import. It may have made it up, so only history can tell against it. */
function inCodeBlock(passage: Passage): Mention[] {
  const words = () => wordsIn(passage, passage.text, 0, 'argument');
  if (isShell(passage)) return words();
  return /^\s*(?:\/\/|#) |\bfrom ["']@\//.test(passage.text)
    ? words().flatMap((word) => (/^[^./].*\/./.test(word.path) ? { ...word, shape: 'vague' } : []))
    : [];
}

function inText(passage: Passage): Mention[] {
  const { text, prose, inlines } = passage;
  const labels = inlines
    .filter(({ kind }) => kind === 'link')
    .map(({ span }) => ({ start: prose.lastIndexOf('[', span.start), end: span.start }));
  const marked = inlines.flatMap(({ kind, content: { start, end } }) => {
    const content = text.slice(start, end);
    if (kind === 'link') return linkAt(passage, start, content);
    if (!/\s/.test(content))
      return [...mentionAt(passage, start, content, 'code'), ...inBraces(passage, start, content)];
    const isSpacedPath =
      /^[^\s/]+\/(?:[^\s/]+(?: [^\s/-][^\s/]*)*\/?)+$/.test(
        content.length < 120 ? content.replace(/[^\s/]+/g, 'a') : '',
      ) &&
      !/\.\w+ |^(?:\.|bin|scripts)\/[\w-]+ /.test(content) &&
      FILE.test(content);
    return isSpacedPath ? mentionAt(passage, start, content, 'code') : wordsIn(passage, content, start, 'argument');
  });
  // A link's label only describes its target, which may well be in another repository.
  const isLabel = ({ claim }: Mention) =>
    labels.some(
      ({ start, end }) =>
        start >= 0 && start < claim.span.start - passage.start && claim.span.end - passage.start <= end,
    );
  const untagged = prose.replace(/<\/?(?:code|b|strong|td|li|br ?\/?)>/g, (tag) => ' '.repeat(tag.length));
  const tagged = prose.includes('<') ? matchesIn(prose, HTML_LINK) : [];
  const called = /\b(?:file|folder|directory)\b/.test(prose) ? matchesIn(text, CALLED_A_FILE) : [];
  return [
    ...called.map(
      ({ index, 0: path }) =>
        ({ claim: claimAt('path', passage, index, path), passage, path, shape: 'vague', place: 'code' }) as const,
    ),
    ...tagged.flatMap(({ index, 0: tag, 1: target = '' }) =>
      linkAt(passage, index + tag.length - target.length, target),
    ),
    ...[...marked, ...wordsIn(passage, untagged, 0, 'prose')].filter((mention) => !isLabel(mention)),
  ];
}

/** A name with no extension or slash. */
const CALLED_A_FILE =
  /(?<=\b[Tt]he \**`)[\w-]{3,60}(?=`\** (?:file|folder|directory)\b)|(?<=\b(?:file|folder|directory) `)[\w-]{3,60}(?=`)|(?<=\b[Tt]he \**)[A-Z_]{4,40}(?=\** file\b)/g;
const HTML_LINK = /<(?:img|a|source|video)\b[^<>]{0,300}?\s(?:src|href)=["']([^"'<>\uFFFC]{1,300})/g;

/** Claude Code and Gemini load `@path` into their instruction files, counted from the file that names it. */
export function asImport(mention: Mention, file: string): Mention {
  const { claim, passage, path, place, shape } = mention;
  if (place !== 'prose' || shape !== 'file' || !/^@[\w.]/.test(path)) return mention;
  const target = claimAt('path', passage, claim.span.start - passage.start + 1, claim.text.slice(1));
  const imports = /(?:^|\/)(?:CLAUDE|GEMINI)(?:\.local)?\.md$/.test(file);
  return { ...mention, claim: target, path: path.slice(1), place: imports ? 'link' : place, isImport: imports };
}

/** The files of `src/{a,b}.ts`. Such a list may be a pattern, so nothing but history can tell against them. */
function inBraces(passage: Passage, offset: number, word: string): Mention[] {
  const [, head, list = '', tail = ''] =
    /^([\w./-]+)\{([\w./-]+(?:,[\w./-]+){1,20})\}([\w./-]*)$/.exec(word.slice(0, LONGEST_PATH)) ?? [];
  if (head === undefined) return [];
  return matchesIn(list, /[^,]+/g).flatMap(({ index, 0: part }) =>
    mentionAt(passage, offset, head + part + tail, 'argument').map((mention) => ({
      ...mention,
      claim: claimAt('path', passage, offset + head.length + 1 + index, part),
      isPart: true,
    })),
  );
}

const WORD = new RegExp(String.raw`[^\s"'\x60,;|=${BLANK}“”‘’—–→、。，：（）「」]+`, 'g');

/** What a search looks for, often to show that it is gone. */
const SOUGHT = /\b(?:rg|grep)(?: -[\w-]+)* (["']).*?\1/g;

function wordsIn(passage: Passage, text: string, offset: number, place: Mention['place']): Mention[] {
  if (!/[./]\S/.test(text)) return [];
  const unsought = text.replace(SOUGHT, (pattern) => ' '.repeat(pattern.length));
  return matchesIn(unsought, WORD).flatMap(({ index, 0: word }) => {
    if (word.length > LONGEST_PATH || !/[./]./.test(word)) return [];
    const lead = /^[(*[]*(?:_(?=.*_\W*$))?/.exec(word)?.[0] ?? '';
    let bare = word.slice(lead.length).replace(lead.endsWith('_') ? /[_.:!?*)\]]{1,8}$/ : /[.:!?*)\]]{1,8}$/, '');
    if (place === 'prose') bare = bare.replace(/(?<=\.[a-z]{1,5})\P{ASCII}.*/u, '');
    // Japanese and Chinese put no space before a name.
    const joined = /^[\u3040-\u9FFF]+(?=[\w.][ -~]+$)/.exec(place === 'prose' ? bare : '')?.[0].length ?? 0;
    return mentionAt(passage, offset + index + lead.length + joined, bare.slice(joined), place);
  });
}

function linkAt(passage: Passage, offset: number, target: string): Mention[] {
  // Cursor writes `mdc:` before a path from the root, and sometimes before a web address, which no longer works then.
  if (target.startsWith('mdc:http'))
    return [{ claim: claimAt('link', passage, offset, target), passage, path: target, shape: 'vague', place: 'link' }];
  if (target.startsWith('mdc:')) return mentionAt(passage, offset + 4, target.slice(4), 'code');
  const written = target.split(/[#?]/, 1)[0]?.replace(/:\d+(?:[-:]\d+)?$/, '') ?? '';
  if (written === '' || /^(?:[a-z][\w+.-]*:|\/\/|~|www\.)|[{}<>$*]/i.test(written)) return [];
  const path = decode(written).replaceAll('\\', '/').normalize();
  const shape = shapeOf(path) ?? 'vague';
  return [{ claim: claimAt('link', passage, offset, written), passage, path, shape, place: 'link' }];
}

function decode(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}

const LONGEST_PATH = 300;
const NOT_A_PATH = /^(?:[a-z][\w+.-]*:|~|\$|%|-|\/\/|\\\\|#)|["'`=|;,!?^&\p{Cc}]|\.\.\.|…|^[\d./]+$/iu;

export function mentionAt(passage: Passage, offset: number, word: string, place: Mention['place']): Mention[] {
  if (word.length > LONGEST_PATH) return [];
  // Only the end of the path is given, as in `…/scan/route.ts`, so nothing but history can tell against it.
  const elided = /^(?:…|\.{3})\/(?=.*\.\w+$)/.exec(word)?.[0].length;
  if (elided && place !== 'tree') return mentionAt(passage, offset + elided, word.slice(elided), 'argument');
  const located = word.replace(/(?<=\.\w{1,10})(?::{1,2}[\w~:,.()–-]+|#[\w-]+)$/, '');
  // Of a pattern, only the folder before it is named.
  const pattern = located.search(/[*<{$]/);
  const written = pattern < 0 ? located : located.slice(0, located.lastIndexOf('/', pattern) + 1);
  const path = written
    .replace(/\\(?=[_[\]()])/g, '')
    .replaceAll('\\', '/')
    .normalize();
  if (NOT_A_PATH.test(path.replaceAll('[...', '[')) || /[:>}]|\w\(/.test(path) || !/[\p{L}\p{N}]/u.test(path))
    return [];
  const shape = pattern < 0 ? shapeOf(path) : 'vague';
  if (
    !shape ||
    (place === 'prose' && !path.includes('/') && (shape !== 'file' || !path.includes('.'))) ||
    PRODUCT.test(path)
  )
    return [];
  return [
    { claim: claimAt('path', passage, offset, written), passage, path, shape, place: pattern < 0 ? place : 'argument' },
  ];
}

const SOURCE =
  'ts|tsx|mts|cts|js|jsx|mjs|cjs|vue|svelte|astro|py|pyi|rb|go|rs|java|kt|kts|scala|swift|c|h|cc|cpp|hpp|cs|fs|php|ex|exs|erl|hs|ml|clj|dart|lua|pl|zig|sol|sh|bash|zsh|ps1|bat|sql|proto|graphql|prisma|tf|nix|css|scss|sass|less|md|mdx|mdc|rst|adoc';
const DATA =
  'json|jsonc|json5|jsonl|yaml|yml|toml|ini|cfg|conf|xml|html|htm|txt|csv|tsv|lock|lockb|mod|sum|gradle|properties|plist|csproj|sln|xaml|ipynb|tex|pdf|png|jpg|jpeg|gif|svg|ico|webp|example|sample|template|tmpl|j2|hbs|ejs|erb|mk|cmake|service|db|sqlite|wasm|zip';
const FILE = new RegExp(
  String.raw`[^./]\.(?:${SOURCE}|${DATA})$|(?:^|/)(?:Makefile|Dockerfile(?:\.\w+)?|[Jj]ustfile|Gemfile|Procfile|Rakefile|Jenkinsfile|CODEOWNERS|\.env(?:\.\w+)*|\.\w+(?:rc|ignore|rules))$`,
);
const SOURCE_FILE = new RegExp(String.raw`\.(?:${SOURCE})$`);
const PRODUCT =
  /(?:^|\/)(?:Node|Next|Nuxt|Nest|Vue|React|Express|Three|Chart|D3|Alpine|Ember|Backbone|Solid|Auth|NextAuth|Day|Moment|Socket|Anime|Video|Highlight|Discord|Ethers|Web3|P5|PDF|Fabric|Leaflet|Pixi|Fuse|Plotly|Transformers|TensorFlow|Tesseract)\.js$|^(?:node|next|vue|nuxt|three|chart)\.js$|^(?:llama|whisper)\.cpp$/;

function shapeOf(path: string): Mention['shape'] | undefined {
  if (path.endsWith('/')) return 'folder';
  if (FILE.test(path)) return 'file';
  return path.includes('/') || /\.\w+$/.test(lastPart(path)) ? 'vague' : undefined;
}

/** Code or a document, which people write; a program may make any other file when it runs. */
export function isSourceFile(path: string): boolean {
  return SOURCE_FILE.test(path);
}

const PLACEHOLDER = /(?:^|[/_.-])(?:xxx+|my|your|some|example|name|filename|path\/to|yyyy|nn+)(?:$|[/_.-])/i;
const CAMEL_PLACEHOLDER =
  /(?:^|\/|use)(?:[Mm]y|[Yy]our|[Ss]ome|Example)[A-Z]|[a-z]Name\b|(?:snake_|kebab-|camel|Pascal)[Cc]ase|YYYY|XX|X\.Y|\[[^\]]{0,40}\][^/]/;
const STAND_IN =
  /(?:^|[/_.-])(?:foo|bar|baz|xyz|abc|sample|x|n|new)(?:$|[/_.-])|\/(?:New|Foo)[A-Z]|\/[A-Z]\.|\/(?:file|module|feature|component)\d?\.\w+$|\/[a-z]+-\d\.\w+$/;

export function isPlaceholder(name: string): boolean {
  return PLACEHOLDER.test(name) || CAMEL_PLACEHOLDER.test(name);
}

/** A name that instructions use for any file, though a real one may have it too. */
export function isStandIn(name: string): boolean {
  return STAND_IN.test(name);
}
