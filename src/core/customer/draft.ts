import { normalise } from '../document/headings';
import type { Block, Document } from '../document/model';
import { ancestry, sourceOf } from '../history/past';
import { type Outline } from '../project/template';
import { toInline } from '../text/inline';

/** What a project has published, from which alone a customer handshake is made. */
export interface Product {
  readonly name: string;
  readonly description?: string;
  readonly version?: string;
  readonly readme: Document;
  /** How its package is installed, and its command's name. */
  readonly install?: string;
  readonly command?: string;
  readonly contacts: readonly string[];
}

export interface CustomerDraft {
  readonly outline: Outline;
  /** The parts for which the public material had nothing. */
  readonly gaps: readonly Part[];
  /** How many passages were left out because they are internal. */
  readonly withheld: number;
}

const PARTS = {
  Install: /^(?:install(?:ation|ing)?|set ?up|requirements|prerequisites|download)\b/,
  Verify: /^(?:verif(?:y|ying|ication)|check(?:ing)? (?:that|it|the install|your))\b/,
  Use: /^(?:usage|use|using|basic usage|how to use|examples?|first steps)\b/,
  Support: /^(?:support|help|getting help|contact|troubleshooting|questions)\b/,
};
type Part = keyof typeof PARTS;
const FIRST_RUN = /^(?:getting started|get started|quick ?start)\b/;
const FOR_THE_CREW = /\b(?:develop(?:ment|ers?|ing)|contribut\w+|maintainers?|internal|releas(?:e|ing)|architecture)\b/;
const MOST_LINES = 40;

/** A customer handshake from the README and the manifest. A passage that `leaks` is left out whole. */
export function draftCustomer(
  customer: string,
  product: Product,
  now: Date,
  leaks: (text: string) => boolean,
): CustomerDraft {
  let withheld = 0;
  const isPublic = (text: string | undefined): text is string => {
    if (text === undefined) return false;
    const leaked = leaks(text);
    withheld += Number(leaked);
    return !leaked;
  };
  const name = toInline(isPublic(product.name) ? product.name : customer);
  const gaps: Part[] = [];
  const part = (title: Part, known: readonly string[], fallback: string) => {
    const told = passages(product.readme, title, isPublic);
    const lines = told.length > 0 ? told : known.filter(isPublic);
    if (lines.length === 0) gaps.push(title);
    return [`### ${title}`, '', ...(lines.length > 0 ? lines : [fallback]), ''];
  };
  const run = (command: string | undefined) => (command ? [`\`\`\`sh\n${command}\n\`\`\``] : []);
  const { version, command } = product;
  const edition = `${name}${version ? ` ${toInline(version)}` : ''}`;
  const sections = {
    identity: [
      '### Welcome',
      '',
      `You are the AI assistant of somebody who has just received ${edition}. Help them to install it, to see that it works, and to start using it. Go in this order: Install, Verify, Use.`,
      ...(isPublic(product.description) ? ['', toInline(product.description)] : []),
    ],
    state: part(
      'Verify',
      command ? [`Check that the \`${command}\` command is found, then try the first example under Use.`] : [],
      'Try the first example under Use, and ask the user whether the result is what they expected.',
    ),
    tools: [
      ...part(
        'Install',
        run(product.install),
        'Ask the user for the instructions that came with the product, and follow them.',
      ),
      ...part('Use', run(command && `${command} --help`), 'Ask the user what they want to do first.'),
    ],
    rules: [
      '- Explain each step, and ask before you run a command or change a file.',
      '- Let the user enter passwords and keys themselves; do not ask for them in the chat.',
      '- If a step fails, stop, show the error, and turn to Support instead of guessing.',
    ],
    context: ['This is a first installation. If the product is installed already, start at Verify.'],
    crew: part(
      'Support',
      product.contacts.map((contact) => `- ${toInline(contact)}`),
      'Ask the user to contact whoever supplied the product.',
    ),
  };
  const isOwnName = normalise(customer) === normalise(name);
  const title = isOwnName ? `Install ${name}` : `Install ${name}: ${toInline(customer)}`;
  return {
    outline: { type: 'customer', title, updated: now, fields: version ? { version } : {}, sections },
    gaps,
    withheld,
  };
}

function passages(readme: Document, part: Part, isPublic: (text: string) => boolean): string[] {
  const isSound = ({ kind, span }: Block) =>
    kind !== 'html' && kind !== 'rule' && !readme.problems.some((it) => it.span.start === span.start);
  // A quick start tells how to install, unless the README has told that already.
  const installs = readme.blocks.some(
    (block) => partOf(block, undefined) === 'Install' && /^install/.test(normalise(block.section?.title ?? '')),
  );
  const firstRun = installs ? 'Use' : 'Install';
  const lines: string[] = [];
  let previous: Block | undefined;
  for (const block of readme.blocks.filter((it) => partOf(it, firstRun) === part && isSound(it))) {
    const text = sourceOf(readme, block).replace(/\r\n?/g, '\n');
    const title = block.section?.title ?? '';
    const opens =
      block.section !== previous?.section && !/^(?:install(?:ation)?|usage|use|support|verify)$/.test(normalise(title));
    const passage = opens ? `#### ${title}\n\n${text}` : text;
    if (lines.length >= MOST_LINES && opens) break;
    if (!isPublic(passage)) continue;
    lines.push(...(previous && (opens || !previous.item || !block.item) ? [''] : []), ...passage.split('\n'));
    previous = block;
  }
  return lines;
}

/** The innermost heading decides, and nothing under one such as "Development" is for customers. */
function partOf({ section }: Block, firstRun: Part | undefined): Part | undefined {
  const titles = ancestry(section)
    .filter(({ level, parent }) => level > 1 || parent)
    .map(({ title }) => normalise(title));
  if (titles.some((title) => FOR_THE_CREW.test(title))) return undefined;
  return titles
    .map((title) =>
      FIRST_RUN.test(title) ? firstRun : (Object.keys(PARTS) as Part[]).find((part) => PARTS[part].test(title)),
    )
    .findLast(Boolean);
}
