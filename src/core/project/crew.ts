import { sentencesOf } from '../language/sentences';
import { searchKey } from '../document/items';
import { marker } from '../document/markers';
import { toCodeSpan, toInline } from '../text/inline';
import { redact } from '../text/secrets';
import { listSome } from '../text/words';
import { STATE_BLOCK } from './changes';
import type { Command } from './commands';
import type { Package } from './packages';
import { type Survey, versionLine } from './survey';
import { type Outline, writeHandshake } from './template';

/** A first crew handshake, from what the repository says and its instruction files do not. */
export function newCrewHandshake(survey: Survey, now: Date, member?: { name: string; shared: string }): string {
  const outline = crewOutline(survey, now);
  if (!member) return redact(writeHandshake(outline));
  const name = toInline(member.name);
  const sections = {
    ...outline.sections,
    identity: [`- You are ${name}, a member of this project's crew.`, ...(outline.sections.identity ?? [])],
    crew: [
      `- The whole crew shares ${toCodeSpan(member.shared)}; its rules bind you too.`,
      ...(outline.sections.crew ?? []),
    ],
  };
  return redact(writeHandshake({ ...outline, title: `${outline.title}: ${name}`, sections }));
}

export function crewOutline(survey: Survey, now: Date): Outline {
  const said = survey.instructions.map(({ text }) => text).join('\n');
  const known = searchKey(said);
  const isNew = (text: string) => !known.includes(searchKey(text));
  // "trust" does not say Rust, nor does `npm run build:docs` say `npm run build`.
  const isUnsaid = (words: string) =>
    !new RegExp(`(?<![\\w-])${words.replace(/\W/g, '\\$&')}(?![\\w-]|:\\w)`).test(said);
  const isNewCommand = (command: string) =>
    [
      command,
      command.replace(' run ', ' '),
      command.replace(/^npm (?!run)/, 'npm run '),
      command.replace(/^\w+ run (?=py)| (?:--workspace|\.\/\.\.\.)$/, ''),
    ].every(isUnsaid);
  const description = sentencesOf(survey.description ?? '')
    .filter(isNew)
    .join(' ');
  const stack = survey.framework === undefined || isUnsaid(survey.framework) ? survey.stack.filter(isUnsaid) : [];
  const builtWith = stack.length < survey.stack.length ? 'Also built with' : 'Built with';
  const commands = survey.commands.filter(({ command }) => isNewCommand(command));
  const hasTests = survey.commands.some(({ tests }) => tests);
  const unsaid = survey.packages.filter(({ path }) => isUnsaid(path));
  const packages = unsaid.length > survey.packages.length / 2 ? unsaid : [];
  const folders = survey.folders
    .map((folder) => `${folder}/`)
    .filter((folder) => isNew(folder) && !survey.packages.some(({ path }) => `${path}/`.startsWith(folder)));
  const guides = [
    ...survey.instructions.map(({ path }) => path),
    ...(survey.contributing ? [survey.contributing] : []),
  ];
  const state = versionLine(survey.version);
  return {
    type: 'crew',
    title: toInline(survey.name),
    updated: now,
    sections: {
      identity: [
        `- Project: ${introduction(survey.name, description)}`,
        ...(stack.length > 0 ? [`- ${builtWith} ${stack.join(', ')}.`] : []),
      ],
      state: state.length > 0 ? [marker('begin', STATE_BLOCK), '', ...state, '', marker('end', STATE_BLOCK)] : [],
      tools: [
        ...commands.filter(({ tests }) => tests).map(commandLine),
        ...commands.filter(({ tests }) => !tests).map(commandLine),
        ...packageLine(packages, survey),
        ...(hasTests
          ? []
          : packageTests(survey.packages.filter(({ test }) => test !== undefined && isNewCommand(test)))),
        ...(folders.length > 0 ? [`- Main folders: ${folders.map(toCodeSpan).join(', ')}`] : []),
      ],
      rules: guides.length > 0 ? [`- Follow ${guides.map(toCodeSpan).join(' and ')}.`] : [],
      context: ['### In flight'],
      crew: survey.issues && isNew(survey.issues) ? [`- Issues: ${toInline(survey.issues)}`] : [],
    },
  };
}

/** A description that starts with the project's name needs no name before it. */
function introduction(name: string, description: string | undefined): string {
  if (!description) return toInline(name);
  const isNamed = description.toLowerCase().startsWith(`${name.toLowerCase()} is `);
  return isNamed ? toInline(description) : `${toInline(name)}. ${toInline(description)}`;
}

function commandLine({ command, runs, tests }: Command): string {
  return `- ${tests ? 'Test: ' : ''}${toCodeSpan(command)}${runs && runs.length <= 60 ? ` runs ${toCodeSpan(runs)}` : ''}`;
}

const MOST_PACKAGES = 8;

function packageLine(packages: readonly Package[], survey: Survey): string[] {
  const family = (language = '') => language.replace(/^(?:Node\.js|JavaScript)$/, 'TypeScript');
  const named = packages.map(({ path, stack: { frameworks, languages } }) => {
    const kind = frameworks[0] ?? (family(languages[0]) === family(survey.stack[0]) ? undefined : languages[0]);
    return `${toCodeSpan(path)}${kind ? ` (${kind})` : ''}`;
  });
  const title = packages.length < survey.packages.length ? 'Further packages' : 'Packages';
  return named.length > 0 ? [`- ${title}: ${listSome(named, MOST_PACKAGES)}`] : [];
}

function packageTests(packages: readonly Package[]): string[] {
  const paths = new Map<string, string[]>();
  for (const { path, test = '' } of packages) paths.set(test, [...(paths.get(test) ?? []), toCodeSpan(path)]);
  return [...paths].slice(0, 3).map(([test, where]) => `- Test: ${toCodeSpan(test)} in ${listSome(where, 3)}`);
}
