import { explain, HandshakeError } from '../../core/errors';
import type { Project } from '../../io/project';
import { decide, readDecisions } from '../../io/rules/decisions';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { fromHandover } from './from-handover';
import { fromLessons } from './from-lessons';
import { saidRules } from './said-rules';
import type { Candidate, Proposal, ProposalSource } from './source';

const SOURCES: readonly ProposalSource[] = [saidRules, fromLessons, fromHandover];

export async function review(context: Context): Promise<{ proposals: Proposal[] }> {
  return { proposals: (await candidates(await projectOf(context), context)).map(proposalOf) };
}

export async function accept(
  input: { id: string; personal?: boolean },
  context: Context,
): Promise<{ proposal: Proposal; outcome: string }> {
  const project = await projectOf(context);
  const candidate = await candidateWith(input.id, project, context);
  if (input.personal && candidate.kind !== 'rule')
    throw new HandshakeError('usage', { problem: 'Only a rule can be personal.', remedy: 'Leave out --personal.' });
  const outcome = await candidate.accept(input);
  await decide(project, [candidate.id], { accepted: context.now().toISOString() });
  return { proposal: proposalOf(candidate), outcome };
}

export async function dismiss({ id }: { id: string }, context: Context): Promise<{ proposal: Proposal }> {
  const project = await projectOf(context);
  const candidate = await candidateWith(id, project, context);
  candidate.dismiss?.();
  await decide(project, candidate.ids ?? [candidate.id], { dismissed: context.now().toISOString() });
  return { proposal: proposalOf(candidate) };
}

/** A source that fails is reported, and the others are still shown. */
export async function candidates(project: Project, context: Context): Promise<Candidate[]> {
  const all: Candidate[] = [];
  for (const source of SOURCES) {
    try {
      all.push(...(await source(project, context)));
    } catch (error) {
      context.warn(explain(error).message);
    }
  }
  const { accepted, dismissed } = readDecisions(project);
  const isAccepted = ({ id, at = '' }: Candidate) => id in accepted && String(accepted[id]) >= at;
  return all.filter(
    (each, index) =>
      !(each.id in dismissed) && !isAccepted(each) && all.findIndex(({ id }) => id === each.id) === index,
  );
}

async function candidateWith(id: string, project: Project, context: Context): Promise<Candidate> {
  const candidate = (await candidates(project, context)).find((each) =>
    (each.ids ?? [each.id]).includes(id.trim().toLowerCase()),
  );
  if (candidate) return candidate;
  const remedy = 'Run `handshake review` for those that wait.';
  throw new HandshakeError('no-proposal', { problem: `No proposal "${id}" is waiting.`, remedy, refusal: true });
}

function proposalOf({ id, kind, text, evidence, at, guard }: Candidate): Proposal {
  return { id, kind, text, evidence, at, guard };
}
