import { layOut } from '../../src/core/threads/fit';
import { foldActs } from '../../src/core/threads/fold';
import { handoverOf } from '../../src/core/threads/handover';
import { tell } from '../../src/core/threads/text';
import { emptyWork } from '../../src/core/threads/work';

export const said = (text, more = {}) => ({ kind: 'said', text, ...more });
export const replied = (text) => ({ kind: 'replied', text });
export const ran = (command, output, exitCode = 0, more = {}) => ({ kind: 'ran', command, output, exitCode, ...more });
export const edited = (...files) => ({ kind: 'edited', files });
export const ENDED = { kind: 'ended', ending: 'finished' };
export const RED = '--- FAIL: TestRounds (0.00s)\n    fare_test.go:9: got 1.005\nFAIL';
export const GREEN = 'ok  \tshop/fares\t0.01s';

/** The handover of a branch after sessions of these acts, an hour apart, and its text. */
export function after(sessions, branch = 'main', bytes = 5600) {
  const works = sessions.map((acts, index) => {
    const work = emptyWork(`s${index}`, 'claude');
    work.stints.push({ branch: 'main', from: 0 });
    const now = new Date(Date.UTC(2027, 0, 1, index)).toISOString();
    foldActs(work, acts, { now, defaultBranch: 'main', inProject: (path) => path });
    return JSON.parse(JSON.stringify(work));
  });
  const handover = handoverOf(works, { branch, isTrunk: branch === 'main' });
  const text = handover && layOut(tell(handover, 'current', new Date(handover.at), bytes, true).lines);
  return { ...handover, text, works };
}
