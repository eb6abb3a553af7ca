import { explainGuard } from '../../core/rules/examples';
import { splitWords } from '../../core/text/quoting';
import { parseArguments } from '../arguments';
import { type Format, paragraphs, titledList } from '../format';
import { defineOperation, type Operation, type Param } from '../operation';
import type { Proposal } from './source';

const commands = () => import('./review');

const ID = {
  type: 'string',
  positional: true,
  required: true,
  description: 'Its id from `review`.',
} as const satisfies Param;

export const TITLES: Readonly<Record<Proposal['kind'], string>> = {
  rule: 'Rules, in your own words',
  lesson: 'Lessons that keep being learnt',
  task: 'Tasks',
  done: 'Tasks that look finished',
  decision: 'Decisions',
  question: 'Open questions',
};

// None of these is a tool: the answer to a proposal is the user's.
const accept = defineOperation({
  name: 'review accept',
  summary: 'Accept a proposal, which writes it into the handshake.',
  params: { id: ID, personal: { type: 'boolean', description: 'Keep a rule out of git, for you alone.' } },
  effect: 'write',
  run: async (input, context) => (await commands()).accept(input, context),
  render: ({ outcome }, format) =>
    outcome
      .split('\n')
      .map((line) => format.text(line))
      .join('\n'),
});

const dismiss = defineOperation({
  name: 'review dismiss',
  summary: 'Dismiss a proposal, so that it does not come back.',
  params: { id: ID },
  effect: 'write',
  run: async (input, context) => (await commands()).dismiss(input, context),
  render: ({ proposal }, format) => `Dismissed: ${format.text(proposal.text)}`,
});

const inChat = {
  command: 'review',
  description: 'List what Handshake proposes; or add accept ID or dismiss ID',
  title: 'Review Proposals',
  input: () => ({}),
  redirect(text: string) {
    const { command, input } = parseArguments(['review', ...splitWords(text)], REVIEW_OPERATIONS);
    return command && { name: command.name, input };
  },
};

const review = defineOperation({
  name: 'review',
  summary: 'List what Handshake proposes for the handshake, from what was said and done.',
  params: {},
  effect: 'read',
  chat: [inChat],
  run: async (_, context) => (await commands()).review(context),
  render: renderProposals,
});

export const REVIEW_OPERATIONS: readonly Operation[] = [review, accept, dismiss];

function renderProposals({ proposals }: { proposals: readonly Proposal[] }, format: Format): string {
  if (proposals.length === 0) return 'Nothing is proposed.';
  return paragraphs(
    ...Object.entries(TITLES).map(([kind, title]) =>
      titledList(
        format,
        title,
        proposals.filter((each) => each.kind === kind).map((each) => proposalLine(each, format)),
      ),
    ),
    `Answer with ${format.code('handshake review accept ID')} or ${format.code('handshake review dismiss ID')}.`,
  );
}

export function proposalLine({ id, text, evidence, guard }: Proposal, format: Format): string {
  return `${format.code(id)} ${format.text(text)}\n  ${format.text(evidence)}${guard ? ` As a rule, it ${explainGuard(guard, (part) => format.code(part))}.` : ''}`;
}
