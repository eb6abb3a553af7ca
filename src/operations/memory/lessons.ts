import { HandshakeError } from '../../core/errors';
import { bytesOf, type Lesson, STANDING_ROOM } from '../../core/memory/lessons';
import { areLessonsWhole, decideLesson, lessonDecisions, storedLessons } from '../../io/memory/lessons';
import type { Project } from '../../io/project';
import { refresh, viewFile } from '../../io/record/views';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { catchUp } from '../record/catch-up';
import { LESSONS } from './lesson-view';
import { isVoid } from './lesson-void';
import { type Prescription, prescriptionOf, standingLessons, withPrescription } from './lessons-told';

export interface ListedLesson extends Pick<Lesson, 'id' | 'text' | 'sessions' | 'evidence'> {
  /** It is told at every start, and not only when its failure happens. */
  readonly standing: boolean;
  readonly pinned: boolean;
  readonly prescribed?: Prescription;
}

export async function listLessons(context: Context): Promise<{ lessons: ListedLesson[] }> {
  const project = await projectOf(context);
  return { lessons: await listed(project, await currentLessons(project)) };
}

/** The few that had to be learnt most often, each with another remedy. */
export async function bestLessons(project: Project, most = 3): Promise<ListedLesson[]> {
  const lessons = await currentLessons(project);
  const distinct = lessons.filter(({ gist }, index) => lessons.findIndex((each) => each.gist === gist) === index);
  return listed(project, distinct.slice(0, most));
}

export async function pinLesson({ id }: { id: string }, context: Context): Promise<{ lesson: ListedLesson }> {
  const project = await projectOf(context);
  const lesson = await lessonWith(id, project);
  const decisions = lessonDecisions(project);
  const pinned = storedLessons(project, 'all').filter(
    (each) => each.id === lesson.id || decisions[each.id] === 'pinned',
  );
  if (pinned.reduce((sum, each) => sum + bytesOf(withPrescription(project, each)), 0) > STANDING_ROOM)
    throw new HandshakeError('no-room', {
      problem: 'The lessons that are pinned already fill their share of a start.',
      remedy: 'Drop one with `handshake lesson drop ID`, or make this one a rule with `handshake rule add`.',
      refusal: true,
    });
  await decideLesson(project, lesson.id, 'pinned');
  return { lesson: shown(project, lesson, true, true) };
}

export async function dropLesson({ id }: { id: string }, context: Context): Promise<{ lesson: ListedLesson }> {
  const project = await projectOf(context);
  const lesson = await lessonWith(id, project);
  await decideLesson(project, lesson.id, 'dropped');
  return { lesson: shown(project, lesson, false, false) };
}

/** Those that hold now: pinned, or neither dropped nor retired. */
export async function currentLessons(project: Project): Promise<Lesson[]> {
  const decisions = lessonDecisions(project);
  const current: Lesson[] = [];
  for (const lesson of await allLessons(project)) {
    const decision = decisions[lesson.id];
    if (decision === 'pinned' || (decision !== 'dropped' && !lesson.retired && !(await isVoid(project, lesson))))
      current.push(lesson);
  }
  return current;
}

async function allLessons(project: Project): Promise<readonly Lesson[]> {
  catchUp(project);
  if (!project.preview && !areLessonsWhole(project)) viewFile(project, LESSONS.name, 'progress.json').remove();
  await refresh(project, LESSONS);
  return storedLessons(project, 'all');
}

async function lessonWith(given: string, project: Project): Promise<Lesson> {
  const id = given.trim().toLowerCase();
  const lesson = (await allLessons(project)).find((each) => each.id === id || each.id === `l-${id}`);
  if (lesson) return lesson;
  const remedy = 'Run `handshake lessons` for the ids.';
  throw new HandshakeError('no-lesson', { problem: `There is no lesson "${given}".`, remedy, refusal: true });
}

async function listed(project: Project, lessons: readonly Lesson[]): Promise<ListedLesson[]> {
  const standing = new Set((await standingLessons(project)).map(({ id }) => id));
  const decisions = lessonDecisions(project);
  return lessons.map((lesson) => shown(project, lesson, standing.has(lesson.id), decisions[lesson.id] === 'pinned'));
}

function shown(project: Project, lesson: Lesson, standing: boolean, pinned: boolean): ListedLesson {
  const { id, text, sessions, evidence } = lesson;
  return { id, text, sessions, evidence, standing, pinned, prescribed: prescriptionOf(project, lesson) };
}
