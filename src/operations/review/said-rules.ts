import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deriveGuard } from '../../core/rules/derive';
import { isWorded, type Said, toPropose } from '../../core/rules/standing';
import { dayOf } from '../../core/text/words';
import { readDecisions } from '../../io/rules/decisions';
import { PLAIN } from '../format';
import { addRule } from '../rules/edit';
import { rulesOf } from '../rules/list';
import { renderAdded } from '../rules/render';
import { beside, currentSaid, decisionOn } from '../rules/said';
import type { ProposalSource } from './source';

/** The user's own standing instructions, as rules. */
export const saidRules: ProposalSource = async (project, context) => {
  const { written } = readDecisions(project);
  const open = beside(rulesOf(project), await currentSaid(project, context.now()), project);
  return toPropose(open.filter((said) => !decisionOn(said, written))).map((said) => {
    const { id, ids, text, last } = said;
    return {
      id,
      ids,
      kind: 'rule',
      text,
      evidence: `${evidenceFor(said)} ${dayOf(new Date(last))}.`,
      at: last,
      guard: deriveGuard(text, (path) => existsSync(join(project.root, path))),
      accept: async ({ personal }) => renderAdded(await addRule({ text, personal }, context), PLAIN),
    };
  });
};

function evidenceFor(said: Said): string {
  if (said.times > 1) return `You ${isWorded(said) ? 'said it' : 'asked for it'} in ${said.times} sessions, last on`;
  return said.why === 'stopping' ? 'You stopped an assistant to say it on' : 'You said it on';
}
