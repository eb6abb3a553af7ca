import {
  CONVENTION,
  CRITERIA,
  type Criterion,
  CRITERION_IDS,
  defaultLevels,
  DISCLOSURES,
  FIELDS,
  namesOf,
  REQUIREMENTS,
  RESERVED_CRITERIA,
  type Role,
  ROLES,
} from '../core/convention/catalogue';
import { classify } from '../core/document/classify';
import type { HandshakeType } from '../core/document/model';
import type { View } from './view';
import { type YamlPosition, yamlPosition } from './yaml-position';

export interface Vocabulary {
  readonly expects: YamlPosition['expects'];
  /** Each word that may stand there, with its meaning in Markdown. */
  readonly words: ReadonlyMap<string, string>;
}

/** What may be written at an offset in the frontmatter; undefined outside it. Completion and hover both read this. */
export function vocabularyAt({ document, path }: View, offset: number): Vocabulary | undefined {
  const body = document.frontmatter?.body;
  if (!body || offset < body.start || offset >= body.end) return undefined;
  const position = yamlPosition(document.text.slice(body.start, offset));
  const words =
    classify(path, document) === 'convention'
      ? instanceWords(position, statedRole(document.text.slice(body.start, body.end)))
      : position.expects === 'value' && position.path.join('.') === 'handshake'
        ? TYPES
        : {};
  return { expects: position.expects, words: new Map(Object.entries(words)) };
}

type Words = Readonly<Record<string, string>>;

const TYPES: Record<HandshakeType, string> = {
  crew: 'The context that an assistant starts each session from.',
  captain: "The user's brief: status, alerts and decisions to make.",
  customer: 'How a customer installs, verifies and uses the product.',
  dock: 'What a new assistant is told when it joins.',
  continuation: 'What the next session needs in order to go on.',
};

function instanceWords({ path, expects }: YamlPosition, role: Role | undefined): Words {
  const [top, id, field, ...deeper] = path;
  const criterion = CRITERION_IDS.find((known) => known === id);
  if (deeper.length > 0) return {};
  if (expects === 'key') {
    if (top === 'criteria') return id === undefined ? { ...criteria(role), ...reserved() } : keysOf(criterion, field);
    if (id !== undefined) return {};
    return top === undefined ? FIELDS.top : top === 'party' || top === 'projections' ? FIELDS[top] : {};
  }
  if (top === 'projections') return criteria(role);
  if (top === 'party' && id === 'role') return ROLES;
  if (top === 'convention') return { [CONVENTION.name]: 'The AI Handshake Convention.' };
  if (top === 'convention_version') return { [CONVENTION.version]: 'The version that Handshake implements.' };
  if (top !== 'criteria' || (field !== 'disclosure' && field !== 'requirement')) return {};
  const usual = role && criterion && defaultLevels(role, criterion)[field];
  const levels = Object.entries(field === 'disclosure' ? DISCLOSURES : REQUIREMENTS);
  return Object.fromEntries(
    levels.map(([level, meaning]) => [level, level === usual ? `${meaning} The default for \`${role}\`.` : meaning]),
  );
}

function keysOf(criterion: Criterion | undefined, field: string | undefined): Words {
  const { min_currency_days, ...common } = FIELDS.criterion;
  if (field === undefined) return criterion === 'sources' ? FIELDS.criterion : common;
  const holder = namesOf(FIELDS.value).find((name) => name === criterion);
  return field === 'value' && holder ? FIELDS.value[holder] : {};
}

function criteria(role: Role | undefined): Words {
  const describe = (id: Criterion) => {
    const defaults = (role ? [role] : namesOf(ROLES)).map((name) => {
      const { disclosure, requirement } = defaultLevels(name, id);
      return `Default for \`${name}\`: disclosure \`${disclosure}\`, requirement \`${requirement}\`.`;
    });
    return [CRITERIA[id].meaning, ...defaults].join('\n\n');
  };
  return Object.fromEntries(CRITERION_IDS.map((id) => [id, describe(id)]));
}

function reserved(): Words {
  const entries = Object.entries(RESERVED_CRITERIA);
  return Object.fromEntries(entries.map(([id, meaning]) => [id, `${meaning} Reserved for a later version.`]));
}

/** While a line is half typed the YAML is broken, so the role is read from the text. */
function statedRole(text: string): Role | undefined {
  const word = /^[^#\r\n]{0,200}?\brole["']? *:\s*["']?(\w+)/im.exec(text)?.[1]?.toLowerCase();
  return namesOf(ROLES).find((role) => role === word);
}
