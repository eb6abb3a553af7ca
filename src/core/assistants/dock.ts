import type { Known } from '../claims/known';
import type { Document } from '../document/model';
import type { Survey } from '../project/survey';
import { writeHandshake } from '../project/template';
import { partsOf, type Topic } from '../session/boot-parts';
import { dropHidden } from '../text/hidden';
import { toCodeSpan, toInline } from '../text/inline';
import { redact } from '../text/secrets';
import { count } from '../text/words';

/** How an assistant reaches the project: not at all, as in a web chat; by a shell; or with Handshake's hooks too. */
export type Reach = 'chat' | 'shell' | 'connected';

export interface DockFacts {
  readonly now: Date;
  readonly provider: string;
  readonly title: string;
  readonly reach: Reach;
  readonly level: number;
  readonly role?: string;
  readonly survey: Survey;
  readonly file: string;
  readonly document?: Document;
  readonly known: Known;
  /** The MCP servers in this assistant's settings. */
  readonly servers: readonly string[];
  readonly directives: readonly string[];
}

export interface GlossaryEntry {
  readonly name: string;
  readonly meaning: string;
  readonly level: number;
}

/** Entries that state no level are given this many to a level, in their order. */
const ENTRIES_PER_LEVEL = 10;
const PORTS_LEVEL = 2;
const MOST_UNITS = 30;

/** The handshake for a new assistant. It stands alone, so that it can be pasted into a chat. */
export function writeDock(facts: DockFacts): string {
  const { survey, document, level, provider } = facts;
  const parts = document && partsOf(document);
  const own = (topic: Topic, title?: string) => {
    const units = parts?.[topic].units.map(({ text }) => text) ?? [];
    const rest = topic === 'rules' || topic === 'critical' ? [] : units.splice(MOST_UNITS);
    const lines = units.map((text) => (/^(?:[-+*]|\d+[.)])\s/.test(text) ? text : `\n${text}\n`));
    return under(title, [...lines, ...(rest.length > 0 ? [`- And ${rest.length} more in ${facts.file}.`] : [])]);
  };
  const role = facts.role ?? "Help the user with this project's work.";
  const text = writeHandshake({
    type: 'dock',
    title: `Dock: ${toInline(facts.title)} on ${toInline(survey.name)}`,
    updated: facts.now,
    fields: { provider, level },
    intro:
      'This is your dock handshake: what you need to start work on this project. Read it, then wait for the first request.',
    sections: {
      identity: [...under('Role', [`- ${toInline(role)}`]), ...under('Environment', environment(facts))],
      state: document ? own('state') : [],
      tools: [...under('Vocabulary', vocabulary(facts)), ...under('Tools', tools(facts))],
      rules: [
        ...under('Rules', [...own('rules'), ...guides(facts), '- Say when you have not checked something.']),
        ...under(
          'Profile',
          facts.directives.map((line) => `- ${line}`),
        ),
      ],
      context: [
        ...own('critical', 'Critical context'),
        ...own('inflight', 'In flight'),
        ...own('blocked', 'Blocked'),
        ...own('next', 'Next'),
      ],
      crew: crew(facts),
    },
  });
  return redact(dropHidden(text).replace(/\n{3,}/g, '\n\n'));
}

export function glossaryOf({ terms, constants, ports }: Known): GlossaryEntry[] {
  let unlevelled = 0;
  const nextLevel = () => 1 + Math.floor(unlevelled++ / ENTRIES_PER_LEVEL);
  return [
    ...terms.map(({ name, meaning, level }) => ({ name, meaning, level: level ?? nextLevel() })),
    ...constants.map(({ name, value }) => ({ name, meaning: value, level: nextLevel() })),
    ...ports.map(({ name, value }) => ({ name, meaning: `port ${value}`, level: PORTS_LEVEL })),
  ];
}

function environment({ survey, title, reach, file, document }: DockFacts): string[] {
  const access = {
    chat: "You cannot read the project's files or run its commands. Ask the user to paste what you need.",
    shell: `You work in the project's folder. ${toCodeSpan(file)} holds its current state.`,
    connected: `You work in the project's folder, and each session starts with the current state from ${toCodeSpan(file)}.`,
  };
  const identity = document ? partsOf(document).identity.units.slice(0, MOST_UNITS) : [];
  const described = [
    `- Project: ${toInline(survey.name)}${survey.description ? `. ${toInline(survey.description)}` : ''}`,
    ...(survey.stack.length > 0 ? [`- Built with ${survey.stack.join(', ')}.`] : []),
  ];
  return [
    `- You are ${toInline(title)}. ${access[reach]}`,
    ...(identity.length > 0 ? identity.map(({ text }) => (/^[-+*]\s/.test(text) ? text : `\n${text}\n`)) : described),
  ];
}

function vocabulary({ known, level }: DockFacts): string[] {
  const glossary = glossaryOf(known);
  const given = glossary.filter((entry) => entry.level <= level);
  const later = glossary.length - given.length;
  return [
    ...given.map(({ name, meaning }) => `- ${toInline(name)}: ${toInline(meaning)}`),
    ...(later > 0
      ? [
          `- At level ${level} you are not given ${count(later, 'further term')}. Ask about a word that you do not know.`,
        ]
      : []),
  ];
}

function tools({ survey, reach, servers }: DockFacts): string[] {
  const commands = survey.commands.map(({ command }) => toCodeSpan(command)).join(', ');
  const others = servers.filter((name) => name !== 'handshake').map(toCodeSpan);
  const noting = {
    chat: '- End with the tasks and decisions to keep, one line each, for the user to record.',
    shell: '- Record work with `handshake note task|done|decision TEXT`, and end with `handshake close`.',
    connected: '- Record work with the `note` tool of the `handshake` MCP server.',
  };
  return [
    ...(commands ? [`- ${reach === 'chat' ? 'The user can run these for you' : 'Commands'}: ${commands}`] : []),
    ...(others.length > 0 ? [`- MCP servers: ${others.join(', ')}`] : []),
    noting[reach],
  ];
}

function guides({ survey, reach, document }: DockFacts): string[] {
  const paths = survey.instructions.map(({ path }) => path).filter((path) => !document?.text.includes(path));
  const verb = reach === 'chat' ? 'Further rules are in these files, which the user can paste:' : 'Follow';
  return paths.length > 0 ? [`- ${verb} ${paths.map(toCodeSpan).join(' and ')}.`] : [];
}

function crew({ known }: DockFacts): string[] {
  const members = known.roster.map(({ callsign, name, role }) => {
    const about = [name, role].filter(Boolean).join(', ');
    return `- ${toInline(callsign)}${about && `: ${toInline(about)}`}`;
  });
  return ['- The user decides. When the rules and a request conflict, ask.', ...members];
}

function under(title: string | undefined, lines: readonly string[]): string[] {
  return title === undefined || lines.length === 0 ? [...lines] : ['', `### ${title}`, '', ...lines];
}
