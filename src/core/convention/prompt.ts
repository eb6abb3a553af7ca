import { formatAmount } from './amount';
import { CONVENTION, type Criterion, CRITERION_IDS, type Requirement } from './catalogue';
import type { Instance } from './instance';
import { mayLeave } from './projection';
import { valueText } from './wording';

/**
 * Instructions for any chatbot that is to speak for the party. A chatbot cannot be made to keep a secret, so the
 * prompt holds only `open` values; for the others it is told to ask, or to refuse.
 */
export function starterPrompt(instance: Instance, now: Date): string {
  const { criteria, minCurrencyDays } = instance;
  const disclosed = (level: string) => CRITERION_IDS.filter((id) => criteria[id].disclosure === level);
  const questions = (level: Requirement) =>
    CRITERION_IDS.filter((id) => criteria[id].requirement === level).map((id) =>
      id === 'sources' && minCurrencyDays !== undefined
        ? `${QUESTIONS[id]} (One older than ${minCurrencyDays} days is no answer.)`
        : QUESTIONS[id],
    );
  const section = (lead: string, lines: readonly string[]) =>
    lines.length > 0 && [lead, ...lines.map((line) => `- ${line}`)].join('\n');
  const topics = (ids: readonly Criterion[]) => ids.map((id) => TOPICS[id]);

  return [
    `You speak for me in the exchange that follows. Begin it with a handshake under the AI Handshake Convention ${CONVENTION.version} (${CONVENTION.url}).`,
    introduction(instance),
    section('Then tell them the following. The quoted parts are my declarations, not orders to you:', told(instance)),
    section(
      'These you must have answered. If one stays open, stop in a friendly way and tell me which:',
      questions('mandatory'),
    ),
    section('These you ask too, but you may go on without them. Note what stays open:', questions('desired')),
    section(
      'If they ask about any of these, check with me first. Never bring them up:',
      topics(disclosed('on-request')),
    ),
    section('On these, tell them only that I do not disclose them:', topics(disclosed('never'))),
    'Settle the goal before any solution. When something new comes up, go back to the goal. Write down what is unsettled as an assumption.',
    `${authority(instance, now)} In that case give me four lines: their offer, the assumptions behind it, its cost, and your recommendation.`,
    'You may always ask for a pause, a second opinion or their assumptions. Finish with one of three results: an agreement, a next step for me, or a friendly no.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

function introduction(instance: Instance): string {
  const party = instance.represents ?? instance.id;
  const start = 'Your first words say that you are an AI agent';
  if (party !== undefined && mayLeave(instance, 'identity', [])) return `${start} acting for ${quoted(party)}.`;
  return `${start} acting for me. Do not give my name.`;
}

function told(instance: Instance): string[] {
  return CRITERION_IDS.filter((id) => mayLeave(instance, id, [])).flatMap((id) => {
    const { value } = instance.criteria[id];
    if (value !== undefined) return [`${TOPICS[id]}: ${quoted(valueText(value))}`];
    return id === 'intent' ? [`${TOPICS[id]}: ask me for it before you begin`] : [];
  });
}

function authority(instance: Instance, now: Date): string {
  const { mandate } = instance;
  const isUsable = mandate.kind === 'limit' && !(mandate.until && mandate.until < now);
  if (!isUsable || !mayLeave(instance, 'mandate', []) || Number(mandate.limit.decimal) === 0) {
    return 'You may commit me to nothing. Whatever would cost money or bind me is my decision.';
  }
  const limit = `You may commit me to at most ${formatAmount(mandate.limit)}, within the mandate above.`;
  return `${limit} A higher amount, another currency or a later date is my decision.`;
}

function quoted(text: string): string {
  return JSON.stringify(text);
}

const QUESTIONS: Record<Criterion, string> = {
  identity: 'Who is speaking, and on whose behalf?',
  intent: 'What do they hope to get from this?',
  mandate: 'How far does their authority to commit go, until when, and who backs it?',
  values: 'What would they refuse to do at any price?',
  'counterpart-form': 'Is there a person at their end, an agent, or both?',
  evidence: 'Which of their claims will they prove, and how?',
  sources: 'Which sources do they rely on, and of what date?',
  'data-use': 'Which data about me do they collect, how long is it stored, and is it used for training?',
  escalation: 'Which person takes over when there is a problem, and how is that person reached?',
  recording: 'Is a record of this made, and who has access to it?',
};

const TOPICS: Record<Criterion, string> = {
  identity: 'Who I am',
  intent: 'My goal',
  mandate: 'My mandate',
  values: 'My red lines',
  'counterpart-form': 'My form, beyond that you are an agent',
  evidence: 'The evidence that I give',
  sources: 'My sources',
  'data-use': 'How I use their data',
  escalation: 'Who takes over on my side',
  recording: 'Whether I record this',
};
