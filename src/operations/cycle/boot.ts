import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DEFAULTS } from '../../core/config/model';
import { parseDocument } from '../../core/document/parse';
import { explain, HandshakeError } from '../../core/errors';
import { type BootFacts, bootContext, listPart } from '../../core/handshake/boot-context';
import type { Omission, Part } from '../../core/handshake/budget';
import { continuationText } from '../../core/handshake/continuation';
import { isStale } from '../../core/handshake/freshness';
import { emptyState, hasActivity, type JournalState } from '../../core/journal/state';
import { DAY } from '../../core/text/words';
import { takeContinuations } from '../../io/continuations';
import { isInside, readSmallFile, relativePath } from '../../io/files';
import { workingTree } from '../../io/git';
import { listJournals, readJournal, readJournalAt } from '../../io/journal';
import { locate } from '../../io/location';
import { isCrewFile, memberFile, openProject, type Project, structureError, tryLoadDocument } from '../../io/project';
import { currentHead } from '../../io/repository';
import { record } from '../../io/writer';
import { findRot } from '../facts/rot';
import { waitingMessages } from '../modemx/waiting';
import type { Context } from '../operation';
import { sessionStyle } from '../profile/session';
import { renewBrief } from '../upkeep/cycle';
import { draftCrewFile, ensureCrewFile } from './create';
import { ageLimit, ageOf } from './freshness';
import { closeIdleSessions } from './idle';
import { checkSessionId, newSessionId, placeOf } from './session';

export interface BootInput {
  readonly session?: string;
  readonly as?: string;
  readonly budget?: number;
  readonly peek?: boolean;
  /** A further limit, in UTF-8 bytes. */
  readonly bytes?: number;
  /** False to show the continuation note without taking delivery of it. */
  readonly claim?: boolean;
  /** How this host's model records a note. Default: the command line. */
  readonly guidance?: readonly string[];
  /** False for a host that gives the profile's directives itself, on every turn. */
  readonly style?: boolean;
  readonly extra?: readonly Part[];
}

export interface Booted {
  readonly session: string;
  readonly context: string;
  readonly tokens: number;
  readonly omitted: readonly Omission[];
  readonly file: string;
  readonly root: string;
  readonly created: boolean;
}

export const MIN_BUDGET = 50;

const CLI_GUIDANCE = [
  '`handshake note task|done|decision|blocked|park TEXT` as it happens; `handshake close` at the end.',
];

/** Opens a session and gives its context. Whatever fails on the way is said, and the rest is still given. */
export async function boot(input: BootInput, context: Context): Promise<Booted> {
  checkSessionId(input.session);
  if (input.budget !== undefined && !(input.budget >= MIN_BUDGET)) {
    throw new HandshakeError('usage', {
      problem: `A budget of ${input.budget} tokens is too small.`,
      remedy: `Give at least ${MIN_BUDGET}.`,
    });
  }
  const peek = input.peek ?? false;
  const claims = !peek && input.claim !== false;
  const session = input.session ?? newSessionId();
  // Git's status takes longer than all the rest, so it starts first.
  const treeAsked = workingTree({ ...locate(context.cwd, isCrewFile), environment: context });
  const project = await openProject(context.cwd, context, peek);
  const faults = new Map<string, HandshakeError>();
  const report = (fault: HandshakeError | undefined) => {
    if (fault) faults.set(fault.problem, fault);
  };
  const attempt = async <T>(step: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await step();
    } catch (error) {
      report(explain(error));
      return undefined;
    }
  };
  report(project.configError);

  const known = (await attempt(() => readJournal(project))) ?? emptyState();
  const resumed = known.sessions.find(({ id }) => id === session);
  const file = input.as === undefined ? (resumed?.file ?? project.file) : memberFile(project, input.as);
  let state = known;
  let unfinished = unfinishedSessions(known, session, file);
  let created = false;
  if (!peek) {
    created = (await attempt(() => ensureCrewFile(project, file, input.as))) ?? false;
    // The name may be a slip, which must not pass in silence.
    if (created && file !== project.file) context.warn(`There was no such crew member, so ${file} was created.`);
    await attempt(() => closeIdleSessions(project, context, session));
    const head = project.repository && (currentHead(project.repository) ?? '');
    const recorded = await attempt(() =>
      record(project, (journal) => {
        const closedNow = unfinishedSessions(journal, session, file).filter(
          (other) => 'type' in other && !unfinished.some((seen) => idOf(seen) === idOf(other)),
        );
        unfinished = [...unfinished, ...closedNow];
        return [{ type: 'open', session, by: context.actor, ...placeOf(project, file), head, claims }];
      }),
    );
    report(recorded?.obstacle);
    state = recorded?.state ?? known;
  }

  const { loaded, error } = tryLoadDocument(project, file);
  report(error ?? (loaded && structureError(file, loaded.document)));
  const document =
    loaded?.document ?? (error ? undefined : parseDocument(await draftCrewFile(project, file, input.as)));
  const shared = file === project.file ? undefined : tryLoadDocument(project, project.file).loaded;
  const notes = await attempt(() => [
    ...takeContinuations(project, { file }, claims),
    ...takeContinuations(project, { session }, !peek),
  ]);
  const style = await attempt(() => sessionStyle(context, session));
  const [tree, age, rot, messages] = await Promise.all([
    treeAsked,
    loaded && ageOf(project, loaded, state),
    loaded && attempt(() => findRot(project, loaded)),
    attempt(() => waitingMessages(project, input.as ?? context.actor)),
  ]);

  const doubts = age?.freshness.doubts.map((doubt) => `${file} ${doubt}.`) ?? [];
  for (const message of [...[...faults.values()].map((fault) => fault.message), ...doubts]) context.warn(message);
  const facts: BootFacts = {
    ...{ now: context.now(), file, document, tree, unfinished, state, branch: placeOf(project, file).branch },
    project: basename(project.root),
    shared: shared && { file: shared.path, document: shared.document },
    age: age && {
      updated: age.freshness.updated,
      stale: isStale(age.freshness, ageLimit(project.config, 'crew'), context.now()),
    },
    commits: age?.commits.map(({ subject }) => subject) ?? [],
    rot: rot ?? [],
    warnings: [
      ...faults.keys(),
      ...doubts,
      ...(loaded || error ? [] : [`${file} does not exist yet; this is what it would hold.`]),
    ],
    continuations: (notes ?? []).slice(-3).map(({ text, path }) => ({
      paragraphs: continuationText(parseDocument(text)),
      source: isInside(project.root, path) ? relativePath(project.root, path) : path,
    })),
    worktrees: (await attempt(() => otherWorktrees(project))) ?? [],
    extra: [
      listPart('How this user works', input.style === false ? [] : (style?.directives ?? [])),
      listPart('Waiting messages', messages ?? []),
      ...(input.extra ?? []),
      listPart('To keep this current', input.guidance ?? CLI_GUIDANCE, input.guidance ? 1 : 2),
    ],
    memory: style?.memory ?? 'carry-context',
  };
  const fitted = bootContext(facts, {
    tokens: input.budget ?? project.config.budget?.tokens ?? DEFAULTS.budget.tokens,
    bytes: input.bytes,
  });
  if (!peek) await renewBrief(project, context).catch((fault: unknown) => context.warn(explain(fault).message));
  return { session, ...fitted, file, root: project.root, created };
}

type Unfinished = BootFacts['unfinished'];

function unfinishedSessions(state: JournalState, own: string, file: string): Unfinished {
  const closed = state.closed.filter(({ unfinished, reported }) => unfinished && !reported);
  return [...closed, ...state.sessions.filter(hasActivity)].filter(
    (other) => idOf(other) !== own && other.file === file,
  );
}

function idOf(session: Unfinished[number]): string {
  return 'type' in session ? session.session : session.id;
}

function otherWorktrees(project: Project): BootFacts['worktrees'] {
  const { repository, environment } = project;
  if (!repository) return [];
  return listJournals(project).flatMap(({ own, worktree, path }) => {
    const link =
      worktree === 'main'
        ? repository.commonDir
        : readSmallFile(join(repository.commonDir, 'worktrees', worktree.slice(3), 'gitdir'))?.trim();
    if (own || !link || !existsSync(link)) return [];
    const session = readJournalAt(path).sessions.at(-1);
    const isAtWork = session && environment.now().getTime() - Date.parse(session.active) < DAY;
    return isAtWork ? [{ name: basename(join(link, '..')), session }] : [];
  });
}
