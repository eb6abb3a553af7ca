import { DAY, dayOf } from '../text/words';
import { CONVENTION, CRITERIA, type Criterion, CRITERION_IDS, defaultLevels, type Role } from './catalogue';

export interface NewParty {
  readonly role: Role;
  readonly id: string;
  /** Needed for an agent. */
  readonly represents?: string;
}

/** A valid Instance with the role's default levels, and values that commit to nothing. */
export function newInstance({ role, id, represents }: NewParty, now: Date): string {
  const text = (value: string) => JSON.stringify(value);
  const until = dayOf(new Date(now.getTime() + 365 * DAY));
  const person = text(role === 'agent' ? 'the party it acts for' : 'a person');
  const further: Partial<Record<Criterion, readonly string[]>> = {
    intent: ['value: "Find out whether and how we can act together"'],
    mandate: [`value: { commit_up_to: "0 EUR", until: "${until}", revocable_by: ${person} }`],
    values: ['# value: ["No resale of personal data"]'],
    evidence: ['# value: "Prices and dates, in writing"'],
    sources: ['min_currency_days: 90', `# value: [{ name: "Price list", date: "${dayOf(now)}" }]`],
    'data-use': ['value: { retain_days: 0, train: false }'],
    escalation: [`value: { to: ${person}, when: [authority_exceeded, red_line, evidence_conflict] }`],
    recording: ['value: { recorded: false }'],
  };
  const criterion = (name: Criterion) => {
    const { disclosure, requirement } = defaultLevels(role, name);
    const lines = [`disclosure: ${disclosure}`, `requirement: ${requirement}`, ...(further[name] ?? [])];
    return [`  # ${CRITERIA[name].meaning}`, `  ${name}:`, ...lines.map((line) => `    ${line}`)];
  };

  return [
    '---',
    `convention: ${CONVENTION.name}`,
    `convention_version: ${CONVENTION.version}`,
    'party:',
    `  role: ${role}`,
    `  id: ${text(id)}`,
    ...(role === 'agent' && represents !== undefined ? [`  represents: ${text(represents)}`] : []),
    '# disclosure, of your own value: open, on-request or never.',
    "# requirement, of the other side's: mandatory, desired or optional.",
    'criteria:',
    ...CRITERION_IDS.flatMap(criterion),
    'projections:',
    `  default: [${role === 'agent' ? 'identity, ' : ''}counterpart-form, intent]`,
    '---',
    '',
    '# My Instance',
    '',
    `This file follows the [AI Handshake Convention](${CONVENTION.url}).`,
    'Keep it private, and share what `handshake convention project` prints. Comments and this text never leave.',
    '',
  ].join('\n');
}
