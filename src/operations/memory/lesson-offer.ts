import { resolve } from 'node:path';
import { keysOfRun } from '../../core/memory/lesson-calls';
import { isAhead, type Lesson } from '../../core/memory/lessons';
import { subjectOf } from '../../core/threads/subjects';
import { lessonDecisions, storedLessons } from '../../io/memory/lessons';
import { openProject } from '../../io/project';
import { surroundingsOf } from '../../io/record/surroundings';
import type { Feature } from '../feature';
import { isVoid } from './lesson-void';
import { toldKey, withPrescription } from './lessons-told';

/** Tells the lesson that answers the failure of a command that has just run. */
export const offerLesson: Feature = async ({ event, location, context }) => {
  const ran = event.kind === 'tool' ? event.ran : undefined;
  if (!ran?.output || (ran.exitCode === 0 && !/[|;\n]/.test(ran.command))) return undefined;
  // Reading a command and its output takes time, and most hold nothing of any lesson's failure.
  const lessons = storedLessons(location, 'all').filter(
    ({ hint, retired, isSpecific }) => (!retired || isSpecific) && ran.output.includes(hint),
  );
  if (lessons.length === 0) return undefined;
  const around = surroundingsOf(location);
  const {
    path: folder,
    worktree,
    branch,
  } = around.place(resolve(event.folder ?? context.cwd, ran.folder ?? '')) ?? { ...around, path: '' };
  // Some clients give no status. The very words of a known failure then show that it is one.
  const keys = keysOfRun({ ...ran, exitCode: ran.exitCode ?? 1 }, { folder, worktree, branch });
  const decisions = lessonDecisions(location);
  const lesson = lessons.find(({ id, key }) => keys.includes(key) && decisions[id] !== 'dropped');
  if (!lesson || (await isVoid(await openProject(context.cwd, context), lesson))) return undefined;
  const text = `Handshake has seen this failure before (the error is quoted tool output): ${withPrescription(location, lesson).text}`;
  return { offers: [{ text, keys: [toldKey(lesson)], reason: `a command failed as in lesson ${lesson.id}` }] };
};

/** Tells a lesson that no start has told, when the user asks for what led to its failure. It is told at that failure too. */
export const foreseeLesson: Feature = async ({ event, before, boots, location, context }) => {
  if (event.kind !== 'prompt' || event.byClient) return undefined;
  const keyOf = (lesson: Lesson) => `${toldKey(lesson)} ahead`;
  const untold = storedLessons(location, 'ahead').filter(
    (each) =>
      each.topic &&
      !(boots && each.times > 1) &&
      ![toldKey(each), keyOf(each)].some((key) => before.told.includes(key)),
  );
  const terms = untold.length > 0 ? subjectOf(event.text) : [];
  const lesson = untold.find((each) => isAhead(each, terms, context.now()) && !lessonDecisions(location)[each.id]);
  if (!lesson || (await isVoid(await openProject(context.cwd, context), lesson))) return undefined;
  const text = `After a request like this one (the error is quoted tool output): ${lesson.text}`;
  return {
    offers: [{ text, keys: [keyOf(lesson)], reason: `a like request led to the failure of lesson ${lesson.id}` }],
  };
};
