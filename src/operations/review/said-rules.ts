import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deriveGuard } from '../../core/rules/derive';
import { lastSaid, mentionsOf } from '../../core/rules/said';
import { dayOf } from '../../core/text/words';
import { PLAIN } from '../format';
import { addRule } from '../rules/edit';
import { rulesOf } from '../rules/list';
import { renderAdded } from '../rules/render';
import { saidBeside } from '../rules/said';
import type { ProposalSource } from './source';

/** The user's own standing instructions, as rules. */
export const saidRules: ProposalSource = (project, context) =>
  saidBeside(rulesOf(project), project, context.now())
    .filter(({ acceptedIn }) => acceptedIn === undefined)
    .map((said) => {
      const { id, text } = said;
      const [at, times] = [lastSaid(said), mentionsOf(said).length];
      return {
        id,
        kind: 'rule',
        text,
        evidence: `You said it ${times > 1 ? `${times} times, last ` : ''}on ${dayOf(new Date(at))}.`,
        at,
        guard: deriveGuard(text, (path) => existsSync(join(project.root, path))),
        accept: async ({ personal }) => renderAdded(await addRule({ text, personal }, context), PLAIN),
      };
    });
