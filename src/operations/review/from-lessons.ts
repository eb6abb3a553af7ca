import { isAlike } from '../../core/memory/lessons';
import { withRule } from '../../core/rules/section';
import { peekProjectFile } from '../../io/files';
import { currentLessons } from '../memory/lessons';
import { evidenceLine } from '../memory/lessons-index';
import { isAccepted, prescriptionOf } from '../memory/lessons-told';
import { ensureCrewFile } from '../project/create';
import { editRules } from '../rules/edit';
import type { Candidate, ProposalSource } from './source';

/** In so many sessions a command must have failed. Fewer will do where the project's own instructions give it. */
const SESSIONS = { any: 3, prescribed: 2 };

/** A team's file has no use for a place in one user's home folder. */
const PERSONAL_PATH = /[`= "'](?:\/(?:home|Users)\/|[A-Z]:[\\/]Users)/;

/** The lessons that keep recurring, without the tool's words and without a guard. */
export const fromLessons: ProposalSource = async (project) => {
  const handshake = peekProjectFile(project.root, project.file) ?? '';
  return (await currentLessons(project))
    .filter((lesson, index, all) => all.findIndex((other) => isAlike(other, lesson)) === index)
    .flatMap((lesson): Candidate[] => {
      const prescribed = lesson.sessions < SESSIONS.prescribed ? undefined : prescriptionOf(project, lesson);
      if ((!prescribed && lesson.sessions < SESSIONS.any) || isAccepted(lesson, handshake)) return [];
      if (PERSONAL_PATH.test(lesson.advice)) return [];
      const accept = async () => {
        await ensureCrewFile(project, project.file);
        await editRules(project, (document) => withRule(document, lesson.advice));
        const rest = prescribed ? `\nCorrect ${prescribed.file} line ${prescribed.line} too.` : '';
        return `Now under Rules in ${project.file}.${rest}`;
      };
      const evidence = evidenceLine({ ...lesson, pinned: false, prescribed });
      return [{ id: lesson.id, kind: 'lesson', text: lesson.advice, evidence, accept }];
    });
};
