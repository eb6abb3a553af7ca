import { type Agent, AGENT_TITLES, agentNamed, AGENTS } from '../../core/assistants/names';
import { HandshakeError } from '../../core/errors';
import { shorten } from '../../core/text/words';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import { isFolder } from '../../io/files';
import { git } from '../../io/git';
import { findProgram } from '../../io/programs';
import { type Project } from '../../io/project';
import { currentBranch, findRepository } from '../../io/repository';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { Threads } from '../threads/current';
import { type HandedOver, handoverIn } from '../threads/handover';
import { type ListedThread, listIn } from '../threads/list';
import { readHistory } from './history';

export interface RecentWork extends ListedThread {
  readonly current: boolean;
  readonly at: string;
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
  input: { assistant?: string; thread?: string; branch?: string; noHistory?: boolean },
  context: Context,
): Promise<Resumed> {
  const named = input.assistant === undefined ? undefined : assistantNamed(input.assistant);
  const project = await projectOf(context);
  const { read } = await readHistory(input, context);
  const installed = installedAssistants(context);
  const threads = await Threads.of(project);
  const recent = (await listIn(threads)).threads
    .slice(0, MOST_LISTED)
    .map((each) => ({ ...each, current: each.here, at: each.lastActive }));
  const listed = { now: context.now().toISOString(), read, recent, installed };
  const given = input.thread === undefined ? undefined : threads.named(input.thread).id;
  const chosen = named ? { assistant: named, thread: given } : await choose(listed, given, context);
  if (!chosen) return listed;

  const { assistant, thread } = chosen;
  const program = programOf(assistant, context);
  if (!program || !context.launch) {
    const problem = `${AGENT_TITLES[assistant]} cannot be started: there is no \`${STARTS[assistant].programs[0]}\` on the PATH.`;
    throw new HandshakeError('not-installed', {
      problem,
      remedy: 'Install it, or give it the text of `handshake handover`.',
      refusal: true,
    });
  }
  const handed = await handoverIn(threads, { thread, branch: input.branch });
  if (handed.context === '') {
    const problem = `No work has been captured${handed.branch ? ` on ${handed.branch}` : ''}.`;
    throw new HandshakeError('no-handover', {
      problem,
      remedy: '`handshake resume` lists the recent work.',
      refusal: true,
    });
  }
  const folder = await placeFor(handed, project, context);
  const ask = "Handshake's handover of the work so far follows. Please continue that work.";
  // A batch file, as npm installs on Windows, takes only one line of arguments.
  const prompt = /\.(?:cmd|bat)$/i.test(program)
    ? `${ask} ${handed.context.replace(/\s+/g, ' ')}`
    : `${ask}\n\n${handed.context}`;
  const exitCode = await context.launch(program, [...STARTS[assistant].flags, prompt], folder, {
    HANDSHAKE_RESUMED: handed.thread?.id ?? '',
  });
  return { ...listed, started: { assistant, exitCode } };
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

/** The worktree that has the thread's branch, or its uncommitted work. If none has, it offers to check the branch out here. */
async function placeFor({ thread }: HandedOver, project: Project, { ask }: Context): Promise<string> {
  if (!thread || thread.state === 'merged') return project.root;
  const { branchNow: branch, worktree, fate } = thread;
  if ((fate.is === 'uncommitted' || thread.branch === '') && isFolder(worktree)) return worktree;
  const has = (root: string) => {
    const repository = findRepository(root);
    return repository !== undefined && currentBranch(repository) === branch;
  };
  const found = branch === undefined ? project.root : [project.root, ...rootsInWorktrees(project.root)].find(has);
  if (found !== undefined || branch === undefined) return found ?? project.root;
  const [switching, staying] = [`Check ${branch} out`, 'Stay on this branch'];
  const answer = await ask?.(`This work is on ${branch}, which is not checked out.`, [switching, staying]);
  if (answer === staying) return project.root;
  if (answer === switching && (await git(project, ['checkout', '-q', branch, '--'])) !== undefined) return project.root;
  throw new HandshakeError('not-checked-out', {
    problem: answer
      ? `Git did not check ${branch} out; uncommitted changes may be in the way.`
      : `This work is on ${branch}, which is not checked out.`,
    remedy: `Run \`git switch ${branch}\`, then the command again.`,
    refusal: true,
  });
}

async function choose({ recent, installed }: Resumed, given: string | undefined, { ask }: Context) {
  if (!ask || recent.length === 0 || installed.length === 0) return undefined;
  const labels = recent.map(({ id, branch, goal }) => `${branch ?? 'no branch'}: ${shorten(goal, 80)} (${id})`);
  const thread =
    given ?? recent[labels.indexOf((await ask('Which work do you want to go on with?', labels)) ?? '')]?.id;
  const title =
    thread &&
    (await ask(
      'In which assistant?',
      installed.map((assistant) => AGENT_TITLES[assistant]),
    ));
  const assistant = installed.find((known) => AGENT_TITLES[known] === title);
  return assistant && { assistant, thread };
}
