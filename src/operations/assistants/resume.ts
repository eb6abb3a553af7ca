import { type Agent, AGENT_TITLES, agentNamed, AGENTS } from '../../core/assistants/names';
import { explain, HandshakeError } from '../../core/errors';
import { openWork } from '../../core/threads/text';
import { listCaptures } from '../../io/captures';
import { readHandover } from '../../io/handovers';
import { readJournal } from '../../io/journal';
import { findProgram } from '../../io/programs';
import { hasHandshake, openProject, type Project } from '../../io/project';
import { currentBranch } from '../../io/repository';
import { adoptTranscripts, catchUp } from '../threads/catch-up';
import { handoverIn } from '../threads/handover';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { hearCaptured } from '../session/heard';

export interface RecentWork {
  readonly branch: string | null;
  readonly current: boolean;
  readonly by: string;
  readonly at: string;
  readonly goal: string | null;
  readonly open: readonly string[];
}

export interface Resumed {
  readonly now: string;
  /** The assistant of each transcript that was read from disk for the first time. */
  readonly read: readonly string[];
  readonly recent: readonly RecentWork[];
  /** The assistants whose command is installed. */
  readonly installed: readonly Agent[];
  readonly started?: { readonly assistant: Agent; readonly exitCode: number };
}

/** Each assistant's commands, and the arguments before a first prompt. */
const STARTS: Readonly<Record<Agent, { programs: readonly string[]; flags: readonly string[] }>> = {
  claude: { programs: ['claude'], flags: [] },
  codex: { programs: ['codex'], flags: [] },
  gemini: { programs: ['gemini'], flags: ['-i'] },
  copilot: { programs: ['copilot'], flags: ['-i'] },
  cursor: { programs: ['cursor-agent', 'agent'], flags: [] },
  opencode: { programs: ['opencode'], flags: ['--prompt'] },
};

const MOST_LISTED = 10;

/** Starts an assistant on the handover. Without one, lists the recent work, and in a terminal asks which to start. */
export async function resume(
  input: { assistant?: string; branch?: string; noHistory?: boolean },
  context: Context,
): Promise<Resumed> {
  const named = input.assistant === undefined ? undefined : assistantNamed(input.assistant);
  const project = await projectOf(context);
  const read = await readHistory(input, context);
  const installed = installedAssistants(context);
  const listed = { now: context.now().toISOString(), read, recent: await recentWork(project), installed };
  const chosen = named ? { assistant: named, branch: input.branch } : await choose(listed, context);
  if (!chosen) return listed;

  const { assistant, branch } = chosen;
  const program = programOf(assistant, context);
  if (!program || !context.launch) {
    const problem = `${AGENT_TITLES[assistant]} cannot be started: there is no \`${STARTS[assistant].programs[0]}\` on the PATH.`;
    throw new HandshakeError('not-installed', {
      problem,
      remedy: 'Install it, or give it the text of `handshake handover`.',
      refusal: true,
    });
  }
  const handed = await handoverIn(project, { branch });
  if (handed.context === '') {
    const problem = `No work has been captured${handed.branch ? ` on ${handed.branch}` : ''}.`;
    throw new HandshakeError('no-handover', {
      problem,
      remedy: '`handshake resume` lists the branches that have some.',
      refusal: true,
    });
  }
  const here = project.repository && currentBranch(project.repository);
  const elsewhere =
    handed.branch !== null && handed.branch !== here ? ` Its branch, ${handed.branch}, is not checked out here.` : '';
  const ask = `Handshake's handover of the work so far follows. Please continue that work.${elsewhere}`;
  // A batch file, as npm installs on Windows, takes only one line of arguments.
  const prompt = /\.(?:cmd|bat)$/i.test(program)
    ? `${ask} ${handed.context.replace(/\s+/g, ' ')}`
    : `${ask}\n\n${handed.context}`;
  const exitCode = await context.launch(program, [...STARTS[assistant].flags, prompt], project.root, {
    HANDSHAKE_RESUMED: handed.handover?.at ?? '',
  });
  return { ...listed, started: { assistant, exitCode } };
}

/** Captures the recent transcripts that are on disk already. A fault in that is said, and stops nothing. */
export async function readHistory(
  { noHistory, user }: { noHistory?: boolean; user?: boolean },
  context: Context,
): Promise<string[]> {
  try {
    if (noHistory) return [];
    const project = await openProject(context.cwd, context);
    if (user && !hasHandshake(project)) return [];
    const read = await adoptTranscripts(project);
    await hearCaptured(project, listCaptures(project), context);
    return read;
  } catch (error) {
    context.warn(`Earlier sessions were not read. ${explain(error).message}`);
    return [];
  }
}

export function installedAssistants(context: Context): Agent[] {
  return AGENTS.filter((assistant) => programOf(assistant, context));
}

function programOf(assistant: Agent, context: Context): string | undefined {
  return STARTS[assistant].programs.map((name) => findProgram(name, context)).find(Boolean);
}

function assistantNamed(name: string): Agent {
  const assistant = agentNamed(name);
  if (assistant) return assistant;
  throw new HandshakeError('usage', {
    problem: `There is no assistant "${name}".`,
    remedy: `Use one of ${AGENTS.join(', ')}.`,
  });
}

async function recentWork(project: Project): Promise<RecentWork[]> {
  const captured = await catchUp(project, readJournal(project));
  const here = project.repository && currentBranch(project.repository);
  return [...new Set(captured.captures.toReversed().flatMap(({ branches = {} }) => Object.keys(branches)))]
    .slice(0, MOST_LISTED)
    .flatMap((branch) => readHandover(project, branch || undefined, captured) ?? [])
    .map((work) => ({
      branch: work.branch ?? null,
      current: work.branch === here,
      by: work.by,
      at: work.at,
      goal: work.goal ?? work.requests.at(-1)?.text ?? null,
      open: openWork(work),
    }))
    .sort((a, b) => (a.at < b.at ? 1 : -1));
}

async function choose({ recent, installed }: Resumed, { ask }: Context) {
  if (!ask || recent.length === 0 || installed.length === 0) return undefined;
  const labels = recent.map(({ branch, goal }) => `${branch ?? 'no branch'}: ${goal?.slice(0, 80) ?? ''}`);
  const work = recent[labels.indexOf((await ask('Which work do you want to go on with?', labels)) ?? '')];
  const title =
    work &&
    (await ask(
      'In which assistant?',
      installed.map((assistant) => AGENT_TITLES[assistant]),
    ));
  const assistant = installed.find((known) => AGENT_TITLES[known] === title);
  return assistant && { assistant, branch: work?.branch ?? undefined };
}
