import { proposalLine, TITLES } from '../../operations/review';
import type { Proposal } from '../../operations/review/source';
import { offer } from '../turn/buttons';
import type { Turn } from '../turn/turn';

/** Each proposal with its own buttons, which keep working after later replies. */
export function showProposals(turn: Turn, proposals: readonly Proposal[]): void {
  const { stream, host } = turn;
  for (const [kind, title] of Object.entries(TITLES)) {
    for (const [index, proposal] of proposals.filter((each) => each.kind === kind).entries()) {
      if (index === 0) stream.markdown(`\n\n${host.format.heading(title)}`);
      stream.markdown(`\n\n${proposalLine(proposal, host.format).replace('\n', '  \n')}\n\n`);
      offer(turn, [
        { title: 'Accept', words: `/review accept ${proposal.id}`, lasting: true },
        { title: 'Dismiss', words: `/review dismiss ${proposal.id}`, lasting: true },
      ]);
    }
  }
}
