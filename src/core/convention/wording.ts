import { isRecord } from '../data';
import { flatten } from '../text/words';
import { formatAmount } from './amount';
import { namesOf, type Role } from './catalogue';
import type { Cause, Message, Said } from './messages';

export const ANSWER_WORDS = {
  given: 'given',
  undeclared: 'nothing declared',
  undated: 'without a date',
  stale: 'too old',
  withheld: 'withheld',
  unsent: 'not sent',
} as const;

/** A declared value on one line. */
export function valueText(value: unknown): string {
  if (Array.isArray(value)) return value.map((entry) => nested(entry)).join(', ');
  if (!isRecord(value)) return typeof value === 'string' ? flatten(value) : JSON.stringify(value ?? null);
  return Object.entries(value)
    .map(([key, entry]) => `${flatten(key)}: ${nested(entry)}`)
    .join(', ');
}

/** A message as its sender would say it. */
export function spoken(message: Message): string {
  switch (message.kind) {
    case 'knock':
      return 'I am an agent, and say for whom once I am asked.';
    case 'open':
      return introduction(message);
    case 'declines':
      return message.declined.length > 0
        ? `I withhold ${message.declined.join(', ')}.`
        : 'I withhold nothing that you ask.';
    case 'answers':
      return `My answers: ${listed(namesOf(message.answers), 'none beyond my opening')}.`;
    case 'frame': {
      const goal = message.goal === undefined ? 'I name no goal.' : `My goal: ${valueText(message.goal)}`;
      return message.proposal === undefined
        ? goal
        : `${goal} | Apart from that, I propose: ${flatten(message.proposal)}`;
    }
    case 'announce':
      return message.offer
        ? `From here on it binds: I ask you to commit to ${formatAmount(message.offer)}.`
        : 'I ask for no commitment.';
    case 'consent':
      return message.commits ? `Yes to ${formatAmount(message.commits)}.` : 'Nothing to authorize on my side.';
    case 'specify':
      return `I commit to ${message.commits ? formatAmount(message.commits) : 'nothing'}. ${assuming(message.assumptions)}`;
    case 'close':
      return 'I close on these terms.';
    case 'ask-assumptions':
      return 'Please tell me your assumptions.';
    case 'assumptions':
      return assuming(message.assumptions);
    case 'return':
      return `Back to the frame: ${message.cause === 'new-input' ? 'I have new input' : 'we have left the procedure'}.`;
    case 'aside':
      return '(Something that is no part of the procedure.)';
    case 'end':
      return `${LAST_WORDS[message.cause]} ${message.outcome === 'escalate' ? 'A person takes the next step.' : 'Nothing binds either of us.'}`;
  }
}

const FORMS: Record<Role, string> = {
  private: 'I am a private person.',
  work: 'I am a person at work.',
  organization: 'I speak for an organization.',
  agent: 'I am an agent',
};

const LAST_WORDS: Record<Cause, string> = {
  'cannot-start': 'I am an agent that may not say whom it represents, so I do not start.',
  'unnamed-agent': 'You are an agent and have not said for whom.',
  'missing-answer': 'I lack an answer that I need.',
  gate: 'I am not authorized to agree to this.',
  pause: 'I would like a pause.',
  'second-opinion': 'I would like a second opinion.',
  no: 'Not now, not on these terms.',
  silence: 'No answer has come.',
  dispersion: 'We are not coming to a frame.',
};

function introduction({ role, represents, answers, asks }: Said<'open'>): string {
  const who = role === 'agent' ? `${FORMS.agent}, acting for ${flatten(represents ?? 'nobody named')}.` : FORMS[role];
  return `${who} I volunteer ${listed(namesOf(answers), 'nothing')}. I ask for ${listed(namesOf(asks), 'nothing')}.`;
}

function assuming(assumptions: readonly string[]): string {
  return assumptions.length > 0 ? `My assumptions about you: ${flatten(assumptions.join(' '))}` : 'I assume nothing.';
}

function listed(names: readonly string[], none: string): string {
  return names.length > 0 ? names.join(', ') : none;
}

function nested(value: unknown): string {
  return typeof value === 'object' && value !== null ? `(${valueText(value)})` : valueText(value);
}
