import { STANDING_TITLE } from '../../core/memory/lessons';
import type { Part } from '../../core/session/budget';
import type { Project } from '../../io/project';
import { refresh } from '../../io/record/views';
import { LESSONS } from './lesson-view';
import { standingLessons, toldKey } from './lessons-told';

/** Milliseconds for the sessions that were killed before their turn's end. */
const CATCHING_UP = 300;

/** The standing lessons as a part of a start, and the keys of those that a fitted text holds. */
export async function lessonPart(project: Project): Promise<{ part: Part; keysIn(text: string): string[] }> {
  if (!project.preview) await refresh(project, LESSONS, { budget: CATCHING_UP });
  const lessons = await standingLessons(project);
  const units = lessons.map(({ text }) => ({ text: `- ${text}` }));
  return {
    part: { title: STANDING_TITLE, tier: 1, units, source: 'handshake lessons' },
    keysIn: (told) => lessons.filter(({ text }) => told.includes(text)).map(toldKey),
  };
}
