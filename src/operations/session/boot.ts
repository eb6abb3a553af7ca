import { basename } from 'node:path';
import { DEFAULTS } from '../../core/config/model';
import { parseDocument } from '../../core/document/parse';
import { explain, HandshakeError } from '../../core/errors';
import { isStale } from '../../core/freshness/freshness';
import { emptyState, type JournalState } from '../../core/journal/state';
import { type BootFacts, bootOutline, listPart, roomForHandover } from '../../core/session/boot-context';
import { fitToBudget, type Omission, type Part } from '../../core/session/budget';
import { continuationText } from '../../core/session/continuation';
import { countTokens } from '../../core/text/tokens';
import { takeContinuations } from '../../io/continuations';
import { findElsewhere } from '../../io/elsewhere';
import { isInside, relativePath } from '../../io/files';
import { gitFault, workingTree } from '../../io/git';
import { readJournal } from '../../io/journal';
import { locate } from '../../io/location';
import { onDisk } from '../../io/private';
import { isCrewFile, memberFile, openProject, type Project, structureError, tryLoadDocument } from '../../io/project';
import { logOf } from '../../io/record/log';
import { currentHead } from '../../io/repository';
import { record } from '../../io/writer';
import { renewBrief } from '../brief/renew';
import { findRot } from '../claims/rot';
import { crewLines } from '../crew/crew';
import { ageLimit, ageOf } from '../freshness/age';
import { Threads } from '../threads/current';
import { waitingMessages } from '../modemx/waiting';
import type { Context } from '../operation';
import { sessionStyle } from '../profile/style';
import { draftCrewFile, ensureCrewFile, warnOfBrokenManifests } from '../project/create';
import { lessonPart } from '../memory/lesson-start';
import { placeOf } from '../project/place';
import { checkSessionId, newSessionId } from '../project/session-id';
import { ruleParts } from '../rules/boot-parts';
import { contextFilesPart, handoverParts } from './boot-handover';
import { Faults } from './faults';
import { closeIdleSessions } from './idle';
import { unfinishedSessions } from './other-sessions';

export interface BootInput {
  readonly session?: string;
  readonly as?: string;
  readonly budget?: number;
  readonly peek?: boolean;
  /** A further limit, in UTF-8 bytes. */
  readonly bytes?: number;
  /** False to show the continuation note without taking delivery of it. */
  readonly claim?: boolean;
  /** Is given the continuation notes that the boot has read. */
  readonly onContinuations?: (texts: readonly string[]) => void;
  /** Is given the keys of the lessons that the context holds. */
  readonly onLessons?: (keys: readonly string[]) => void;
  /** `brief`: lines about the unfinished work, since the task is not known yet. `own`: this session's thread. Default: the latest thread. */
  readonly work?: 'brief' | 'own';
  /** The prompt with which the model gets this context. */
  readonly prompt?: string;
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
/** With the default budget, a boot is never longer than a hook can carry. */
const MOST_BYTES = 8800;
/** Milliseconds for catching up, where an assistant waits. */
const HOOK_BUDGET = 3000;
const BYTES_PER_TOKEN = 3.5;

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
  // Git's status is the slowest step, so it starts first.
  const treeAsked = workingTree({ ...locate(context.cwd, isCrewFile), environment: context });
  const project = await openProject(context.cwd, context, input.peek);
  const faults = new Faults();
  faults.add(project.configError);

  const session = input.session ?? newSessionId();
  const known = (await faults.attempt(() => readJournal(project))) ?? emptyState();
  const resumed = known.sessions.find(({ id }) => id === session);
  const file = input.as === undefined ? (resumed?.file ?? project.file) : memberFile(project, input.as);
  const claims = !project.preview && input.claim !== false;
  const uncommitted = treeAsked.then((tree) => tree?.changed);
  const threads = await faults.attempt(() => Threads.of(project, { budget: input.work && HOOK_BUDGET, uncommitted }));
  const call = { input, context, project, faults, session, file, claims };
  const { created, state, unfinished } = project.preview
    ? { created: false, state: known, unfinished: unfinishedSessions([known], call) }
    : await openSession(call, known);

  const { doubts, ...fromFile } = await readHandshake(call, state);
  const around = await readSurroundings(call);
  const chosen = input.budget ?? project.config.budget?.tokens;
  const rules = (await faults.attempt(() => ruleParts(project, chosen ?? DEFAULTS.budget.tokens, input.prompt))) ?? [];
  const lessons = await faults.attempt(() => lessonPart(project));
  const learnt = lessons ? [lessons.part] : [];
  const tree = await treeAsked;
  if (!tree) faults.add(await gitFault(project));
  // A model must be able to open the file by this name.
  const shownAs = relativePath(project.root, onDisk(project.root, file));
  const facts: BootFacts = {
    brief: input.work !== undefined,
    now: context.now(),
    project: basename(project.root),
    branch: placeOf(project, file).branch,
    file,
    shownAs,
    state,
    // The handover tells of a captured session.
    unfinished: unfinished.filter(
      (other) => !logOf(threads?.project ?? project, 'type' in other ? other.session : other.id).head.revision,
    ),
    ...fromFile,
    ...around,
    rules: [...rules, ...learnt],
    tree,
    warnings: [...faults.all.map(({ problem }) => problem), ...doubts],
  };
  const outline = bootOutline(facts);
  const bytes = Math.min(input.bytes ?? Infinity, chosen === undefined ? MOST_BYTES : chosen * BYTES_PER_TOKEN);
  const arrival = { session, work: input.work, memory: facts.memory };
  const handed =
    (await faults.attempt(() => threads && handoverParts(threads, arrival, roomForHandover(outline, bytes)))) ?? [];
  for (const { message } of faults.all) context.warn(message);
  // The default budget is the handshake's, and the handover and the lessons come on top of it.
  const onTop = [...handed, ...learnt]
    .flatMap(({ units }) => units)
    .reduce((sum, { text }) => sum + countTokens(text), 0);
  const budget =
    chosen === undefined ? { tokens: DEFAULTS.budget.tokens + onTop, bytes } : { tokens: chosen, bytes: input.bytes };
  const fitted = fitToBudget(outline.head, [...outline.before, ...handed, ...outline.after], budget, shownAs);
  input.onLessons?.(lessons?.keysIn(fitted.context) ?? []);
  await renewBrief(project).catch((fault: unknown) => context.warn(explain(fault).message));
  return { session, ...fitted, file, root: project.root, created };
}

interface Call {
  readonly input: BootInput;
  readonly context: Context;
  readonly project: Project;
  readonly faults: Faults;
  readonly session: string;
  readonly file: string;
  /** Whether this boot takes delivery of what is given only once. */
  readonly claims: boolean;
}

/** Creates the file if need be, closes idle sessions, and journals this one. */
async function openSession(call: Call, known: JournalState) {
  const { input, context, project, faults, session, file, claims } = call;
  const created = (await faults.attempt(() => ensureCrewFile(project, file, input.as))) ?? false;
  if (created) await warnOfBrokenManifests(project, context);
  // The name may be a slip, which must not pass in silence.
  if (created && file !== project.file) context.warn(`There was no such crew member, so ${file} was created.`);
  await faults.attempt(() => closeIdleSessions(project, context, session));

  let unfinished: BootFacts['unfinished'] | undefined;
  const head = project.repository && (currentHead(project.repository) ?? '');
  const recorded = await faults.attempt(() =>
    record(project, (state) => {
      unfinished = unfinishedSessions([known, state], call);
      return [{ type: 'open', session, by: context.actor, ...placeOf(project, file), head, claims }];
    }),
  );
  faults.add(recorded?.obstacle);
  unfinished ??= unfinishedSessions([known], call);
  return { created, state: recorded?.state ?? known, unfinished };
}

/** The file, its age and its rot. In a preview of a project that has none, what it would hold. */
async function readHandshake({ input, context, project, faults, file }: Call, state: JournalState) {
  const common = file === project.file ? undefined : tryLoadDocument(project, project.file).loaded;
  const shared = common && { file: common.path, document: common.document };
  const { loaded, error } = tryLoadDocument(project, file);
  faults.add(error ?? (loaded && structureError(file, loaded.document)));
  if (!loaded) {
    if (error) return { document: undefined, shared, doubts: [], commits: [], rot: [] };
    const found = await findElsewhere(project, file);
    const document = parseDocument(found?.text ?? (await draftCrewFile(project, file, input.as)));
    const doubt = found
      ? `${file} is not in this checkout; ${found.text === undefined ? 'it is' : 'this is the one'} ${found.where}. Notes wait for a checkout that has it.`
      : `${file} does not exist yet; this is what it would hold.`;
    return { document, shared, doubts: [doubt], commits: [], rot: [] };
  }

  const [{ freshness, commits }, rot = []] = await Promise.all([
    ageOf(project, loaded, state),
    faults.attempt(() => findRot(project, loaded)),
  ]);
  const doubts = freshness.doubts.map((doubt) => `${file} ${doubt}.`);
  for (const doubt of doubts) context.warn(doubt);
  const age = {
    updated: freshness.updated,
    stale: isStale(freshness, ageLimit(project.config, 'crew'), context.now()),
  };
  return { document: loaded.document, shared, doubts, commits: commits.map(({ subject }) => subject), rot, age };
}

/** What boot gives besides the file: continuation notes, other live sessions, the user's style and waiting messages. */
async function readSurroundings({ input, context, project, faults, session, file, claims }: Call) {
  const notes = await faults.attempt(() => [
    ...takeContinuations(project, { file }, claims),
    ...takeContinuations(project, { session }, !project.preview),
  ]);
  input.onContinuations?.(notes?.map(({ text }) => text) ?? []);
  const style = await faults.attempt(() => sessionStyle(context, session));
  const messages = await faults.attempt(() => waitingMessages(project, input.as ?? context.actor));
  return {
    continuations: (notes ?? []).slice(-3).map(({ text, path }) => ({
      paragraphs: continuationText(parseDocument(text), placeOf(project, file).branch),
      source: isInside(project.root, path) ? relativePath(project.root, path) : path,
    })),
    crew: (await faults.attempt(() => crewLines(project, session))) ?? [],
    extra: [
      (await faults.attempt(() => contextFilesPart(project, context.actor))) ?? listPart('', []),
      listPart('How this user works', input.style === false ? [] : (style?.directives ?? [])),
      listPart('Waiting messages', messages ?? []),
      ...(input.extra ?? []),
      listPart('To keep this current', input.guidance ?? CLI_GUIDANCE, input.guidance ? 1 : 2),
    ],
    memory: style?.memory ?? 'carry-context',
  };
}
