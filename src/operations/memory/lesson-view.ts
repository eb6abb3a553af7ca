import { evidenceOf } from '../../core/memory/lesson-evidence';
import { LESSON_VIEW, LessonFiles } from '../../io/memory/lessons';
import type { View } from '../../io/record/views';

export const LESSONS: View = {
  name: LESSON_VIEW,
  version: 9,
  open(store) {
    const files = new LessonFiles(store);
    return { add: (session, { key }, since) => files.put(key, evidenceOf(session, since)), save: () => files.save() };
  },
};
