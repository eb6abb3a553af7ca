import { type Lesson, prescribingLine, standingOf } from '../../core/memory/lessons';
import { INSTRUCTION_FILES } from '../../core/document/model';
import { toInline } from '../../core/text/inline';
import { peekProjectFile } from '../../io/files';
import type { Location } from '../../io/location';
import { lessonDecisions, storedLessons } from '../../io/memory/lessons';
import type { Project } from '../../io/project';
import { isVoid } from './lesson-void';

/** A line of the project's instructions that gives the command which fails. */
export interface Prescription {
  readonly file: string;
  readonly line: number;
}

/** The lessons that every start tells. It reads the few that have been prepared, and no session. */
export async function standingLessons(project: Project): Promise<Lesson[]> {
  const decisions = lessonDecisions(project);
  const isPinned = ({ id }: Lesson) => decisions[id] === 'pinned';
  const stored = storedLessons(project, Object.keys(decisions).length > 0 ? 'all' : 'ahead');
  const wanted = stored.filter((each) => isPinned(each) || (each.times > 1 && decisions[each.id] !== 'dropped'));
  if (wanted.length === 0) return [];
  const handshake = peekProjectFile(project.root, project.file) ?? '';
  let lessons = wanted
    .filter((lesson) => !isAccepted(lesson, handshake))
    .map((lesson) => withPrescription(project, lesson));
  for (;;) {
    const standing = standingOf(lessons, isPinned);
    const gone = await Promise.all(standing.map(async (each) => !isPinned(each) && (await isVoid(project, each))));
    if (!gone.includes(true)) return standing;
    lessons = lessons.filter((lesson) => !gone[standing.indexOf(lesson)]);
  }
}

export function isAccepted({ advice }: Lesson, handshake: string): boolean {
  return handshake.includes(toInline(advice));
}

export function prescriptionOf({ root }: Pick<Location, 'root'>, lesson: Lesson): Prescription | undefined {
  for (const file of INSTRUCTION_FILES) {
    const line = prescribingLine(lesson, peekProjectFile(root, file) ?? '');
    if (line !== undefined) return { file, line };
  }
  return undefined;
}

export function withPrescription(location: Pick<Location, 'root'>, lesson: Lesson): Lesson {
  const found = prescriptionOf(location, lesson);
  return found
    ? { ...lesson, text: `${lesson.text} ${found.file} line ${found.line} gives the form that fails.` }
    : lesson;
}

/** By which a session is known to have been told a lesson. */
export function toldKey({ id }: Lesson): string {
  return `lesson ${id}`;
}
