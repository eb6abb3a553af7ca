/** The version of the AI Handshake Convention that is implemented. */
export const CONVENTION = {
  name: 'ai-handshake',
  version: '0.1.0',
  url: 'https://ki-handschlag.de/ai-handshake.md',
} as const;

export const ROLES = {
  private: 'A person in private life. Reveals least and demands most.',
  work: 'A person at work.',
  organization: 'A company, an institution or a public body.',
  agent: 'Software that acts for another party, which it must name.',
} as const;
export type Role = keyof typeof ROLES;

export const DISCLOSURES = {
  open: 'Told at the start, unasked.',
  'on-request': 'Told only when the other side asks for it.',
  never: 'Told to nobody.',
} as const;
export type Disclosure = keyof typeof DISCLOSURES;

export const REQUIREMENTS = {
  mandatory: 'Asked of the other side. Without an answer the run stops or goes to a person.',
  desired: 'Asked of the other side. Without an answer the run goes on, with a note.',
  optional: 'Not asked of the other side.',
} as const;
export type Requirement = keyof typeof REQUIREMENTS;

type Cell = `${Disclosure}/${Requirement}`;

interface Row {
  readonly meaning: string;
  /** What to assume of a party that would disclose the criterion but has declared no value. */
  readonly undeclared: string;
  readonly defaults: readonly [person: Cell, work: Cell, organization: Cell, agent: Cell];
}

export const CRITERIA = {
  identity: {
    meaning: 'Who the party is, and for whom its agent acts. Covers party.id and party.represents.',
    undeclared: 'it is anonymous',
    defaults: ['on-request/mandatory', 'open/mandatory', 'open/mandatory', 'open/mandatory'],
  },
  intent: {
    meaning: 'The goal of the exchange, apart from any solution.',
    undeclared: 'its goal is still open',
    defaults: ['open/mandatory', 'open/mandatory', 'open/desired', 'open/mandatory'],
  },
  mandate: {
    meaning: 'The amount that the agent may commit to, until when, and who can revoke that.',
    undeclared: 'it may commit to nothing',
    defaults: ['on-request/mandatory', 'on-request/mandatory', 'on-request/mandatory', 'open/mandatory'],
  },
  values: {
    meaning: 'Red lines: what the party will not do at any price.',
    undeclared: 'it has no red lines',
    defaults: ['on-request/optional', 'on-request/desired', 'open/desired', 'open/desired'],
  },
  'counterpart-form': {
    meaning: 'Whether the party is a person, an agent, or a person whom an agent assists.',
    undeclared: 'its role says what it is',
    defaults: ['open/mandatory', 'open/mandatory', 'open/mandatory', 'open/mandatory'],
  },
  evidence: {
    meaning: 'The claims that the party will prove, and what it takes as proof.',
    undeclared: 'it promises no evidence',
    defaults: ['on-request/desired', 'open/desired', 'open/mandatory', 'open/mandatory'],
  },
  sources: {
    meaning: 'The sources that the agent relies on, each with its date.',
    undeclared: 'its claims have no source',
    defaults: ['never/optional', 'on-request/desired', 'on-request/desired', 'open/mandatory'],
  },
  'data-use': {
    meaning: 'What the agent learns about the other side, how long it keeps that, and whether it trains on it.',
    undeclared: 'it keeps what it learns, and may train on it',
    defaults: ['on-request/mandatory', 'on-request/mandatory', 'open/mandatory', 'open/mandatory'],
  },
  escalation: {
    meaning: 'The person who takes over from the agent, and when.',
    undeclared: 'no particular person takes over',
    defaults: ['on-request/mandatory', 'open/mandatory', 'open/mandatory', 'open/mandatory'],
  },
  recording: {
    meaning: 'Whether the party records the exchange, where, and for which readers.',
    undeclared: 'it may be recording',
    defaults: ['on-request/mandatory', 'open/mandatory', 'open/mandatory', 'open/mandatory'],
  },
} as const satisfies Record<string, Row>;
export type Criterion = keyof typeof CRITERIA;

/** Proposed for a later version. They may be written, but never leave and are never asked. */
export const RESERVED_CRITERIA = {
  'budget-frame': 'A rough frame for money and time.',
  'exit-conditions': 'When the agent ends the run.',
} as const;

/** The fields of each mapping in an Instance, with their meanings. `value` is by criterion, and allows others too. */
export const FIELDS = {
  top: {
    convention: `Always ${CONVENTION.name}.`,
    convention_version: `The version of the Convention, such as ${CONVENTION.version}.`,
    party: 'Who this Instance speaks for.',
    criteria: "What the party declares and demands. A level that is left out is the role's default.",
    projections: 'Lists of criteria that are shared together.',
  },
  party: {
    role: 'The role, which sets the default levels.',
    id: 'A lasting identifier that the party controls: a URL, a handle or a legal name.',
    represents: 'The party that an agent acts for. Only for agents.',
  },
  criterion: {
    disclosure: 'When the value may be told to the other side.',
    requirement: "How much the other side's answer is needed.",
    value: 'What the party declares.',
    min_currency_days: "For sources: the greatest age, in days, of the other side's sources.",
  },
  projections: { default: 'The criteria to share when the other side is not known. Only open ones leave.' },
  value: {
    mandate: {
      commit_up_to: 'The greatest amount, with its currency, such as "50 EUR".',
      until: 'The last day on which the mandate holds, such as 2030-12-31.',
      revocable_by: 'Who can withdraw the mandate.',
    },
    'data-use': {
      retain_days: 'For how many days what is learnt is kept.',
      train: 'Whether it is used for training.',
    },
    escalation: { to: 'The person who takes over.', when: 'The cases in which they do.' },
    recording: { recorded: 'Whether the exchange is recorded.' },
  },
} as const;

/** The cases of `escalation.when` that the Convention names. */
export const ESCALATION_CASES = ['authority_exceeded', 'red_line', 'evidence_conflict'];

export const CRITERION_IDS = namesOf(CRITERIA);

/** A role's cell of the Convention's table. */
export function defaultLevels(role: Role, id: Criterion): { disclosure: Disclosure; requirement: Requirement } {
  const cell = CRITERIA[id].defaults[namesOf(ROLES).indexOf(role)] ?? 'never/mandatory';
  const [disclosure, requirement] = cell.split('/') as [Disclosure, Requirement];
  return { disclosure, requirement };
}

export function namesOf<Name extends string>(table: Readonly<Partial<Record<Name, unknown>>>): Name[] {
  return Object.keys(table) as Name[];
}

/** A table with one entry for each criterion. */
export function byCriterion<T>(entry: (id: Criterion) => T): Record<Criterion, T> {
  return Object.fromEntries(CRITERION_IDS.map((id) => [id, entry(id)])) as Record<Criterion, T>;
}
