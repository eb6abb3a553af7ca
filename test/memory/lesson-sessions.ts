import { evidenceOf } from '../../src/core/memory/lesson-evidence';
import { lessonsOf, withSuccess } from '../../src/core/memory/lessons';
import { admit } from '../../src/core/record/admit';

const ROOT = '/work/shop';
const around = {
  worktree: ROOT,
  branch: 'main',
  home: '/home/dev',
  place: (path) =>
    `${path}/`.startsWith(`${ROOT}/`)
      ? { worktree: ROOT, branch: 'main', path: path.slice(ROOT.length + 1) }
      : undefined,
};

/** A command that works; one with its output, which fails unless a status is given; or `EDIT`. */
export type Tried = string | readonly [command: string, output: string, status?: number];
export const EDIT = 'an edit';

/** The acts that the record keeps of these commands. */
export function actsOf(tried: readonly Tried[], day = 1) {
  return tried.flatMap((each, index) => {
    const [command, output = '', exitCode = 1] = typeof each === 'string' ? [each, '', 0] : each;
    const observed =
      each === EDIT ? { kind: 'edited', files: ['src/fare.ts'] } : { kind: 'ran', command, output, exitCode };
    const at = new Date(Date.UTC(2026, 0, day, 0, index)).toISOString();
    return admit(observed as never, `${day}.${index}`, {}, around).map((act) => ({
      ...act,
      at,
      worktree: ROOT,
      branch: 'main',
    }));
  });
}

/** The lessons of sessions on consecutive days. */
export function learn(...sessions: (readonly Tried[])[]) {
  const experience = { stumbles: {}, worked: {} };
  for (const [index, tried] of sessions.entries()) {
    const { stumbles, worked } = evidenceOf({
      head: { by: 'claude' },
      turns: [{ id: 't', acts: actsOf(tried, index + 1) }],
    } as never);
    experience.stumbles[index] = stumbles;
    for (const [form, at] of worked) experience.worked[form] = withSuccess(experience.worked[form], `s${index}`, at);
  }
  return lessonsOf(experience);
}
