import { itemKey } from '../document/items';
import { marker } from '../document/markers';
import { toCodeSpan, toInline } from '../text/inline';
import { redact } from '../text/secrets';
import { STATE_BLOCK } from './changes';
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
  const known = itemKey(survey.instructions.map(({ text }) => text).join('\n'));
  const isNew = (text: string) => !known.includes(itemKey(text));
  const isNewCommand = (command: string) =>
    isNew(command) && isNew(command.replace(' run ', ' ')) && isNew(command.replace(/^npm (?!run)/, 'npm run '));
  const description = survey.description
    ?.split(/(?<=[.!?]) /)
    .filter(isNew)
    .join(' ');
  const stack = survey.stack.filter(isNew);
  const folders = survey.folders.map((folder) => `${folder}/`).filter(isNew);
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
        `- Project: ${toInline(survey.name)}${description ? `. ${toInline(description)}` : ''}`,
        ...(stack.length > 0 ? [`- Built with ${stack.join(', ')}.`] : []),
      ],
      state: state.length > 0 ? [marker('begin', STATE_BLOCK), '', ...state, '', marker('end', STATE_BLOCK)] : [],
      tools: [
        ...survey.commands
          .filter(({ command }) => isNewCommand(command))
          .map(
            ({ command, runs }) =>
              `- ${toCodeSpan(command)}${runs && runs.length <= 60 ? ` runs ${toCodeSpan(runs)}` : ''}`,
          ),
        ...(folders.length > 0 ? [`- Main folders: ${folders.map(toCodeSpan).join(', ')}`] : []),
      ],
      rules: guides.length > 0 ? [`- Follow ${guides.map(toCodeSpan).join(' and ')}.`] : [],
      context: ['### In flight'],
      crew: survey.issues && isNew(survey.issues) ? [`- Issues: ${toInline(survey.issues)}`] : [],
    },
  };
}
