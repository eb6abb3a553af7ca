import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { admit } from '../../src/core/record/admit';
import { weave } from '../../src/core/record/weave';
import { cardOf } from '../../src/core/threads/card';
import { layOut } from '../../src/core/threads/fit';
import { workOf } from '../../src/core/threads/fold';
import { handoverOf, weighty } from '../../src/core/threads/handover';
import { tell } from '../../src/core/threads/text';
import { openProject } from '../../src/io/project';
import { handle } from '../../src/operations/session/pipeline';

export const said = (text, more = {}) => ({ kind: 'said', text, ...more });
export const replied = (text) => ({ kind: 'replied', text });
export const ran = (command, output, exitCode = 0, more = {}) => ({ kind: 'ran', command, output, exitCode, ...more });
export const edited = (...files) => ({ kind: 'edited', files });
export const ENDED = { kind: 'ended', ending: 'finished' };
export const RED = '--- FAIL: TestRounds (0.00s)\n    fare_test.go:9: got 1.005\nFAIL';
export const GREEN = 'ok  \tshop/fares\t0.01s';

const HERE = { worktree: '/shop', branch: 'main' };
const AROUND = {
  ...HERE,
  home: '/home',
  place: (path) => (path.startsWith('/home/') ? undefined : { ...HERE, path: path.replace(/^\/shop\/?/, '') }),
};

/** A session whose transcript shows these things, as the record gives it back. */
export function sessionOf(observed, index = 0) {
  const at = new Date(Date.UTC(2027, 0, 1, index)).toISOString();
  const exchange = {};
  const acts = observed.flatMap((each, number) => admit(each, `${index}-${number}`, exchange, AROUND));
  const read = { type: 'read', at, session: `s${index}`, by: 'claude', ...HERE, serial: 0, acts, reading: {} };
  return weave(JSON.parse(JSON.stringify([read])));
}

/** The handover of one thread after sessions of these acts, an hour apart, and its text. */
export function after(given, { bytes = 4400, state = 'open' } = {}) {
  const sessions = given.map(sessionOf);
  const works = sessions.map((session) =>
    workOf({ ...session, turns: session.turns.map((turn) => ({ ...turn, thread: 't-000001' })) }, 't-000001'),
  );
  const handover = weighty(handoverOf('t-000001', works));
  const thread = { ...cardOf(handover, works, false), state, fate: { is: 'unknown' } };
  return { ...handover, text: layOut(tell(handover, thread, new Date(handover.at), { bytes }).lines), sessions };
}

/** A session whose events go through the pipeline in this process. Each method gives the text for the model. */
export function driven(project, session, { by = 'claude', cwd = project.root, ...fields } = {}) {
  const answer = async (happening) => {
    const context = project.context({ cwd, actor: by });
    const boots = happening.kind === 'start' || happening.kind === 'prompt';
    const client = { boots, hears: boots || /tool|subagent/.test(happening.kind), showsLine: true, asks: () => true };
    const event = { ...happening, agent: by, session, folder: cwd, ...fields };
    const reply = await handle(event, client, await openProject(cwd, context), context);
    await reply.onSent?.();
    return reply;
  };
  const send = async (happening) => (await answer(happening)).text ?? '';
  return {
    answer,
    send,
    start: (source = 'new') => send({ kind: 'start', source }),
    prompt: (text) => send({ kind: 'prompt', text }),
    stop: (report) => send({ kind: 'turn-end', report }),
    end: () => send({ kind: 'end' }),
    /** Really writes the file. */
    edit(path, after) {
      const file = join(cwd, path);
      const before = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, after);
      return send({ kind: 'tool', files: [file], edits: [{ path: file, before, after }] });
    },
    async acts(...observed) {
      for (const each of observed) {
        if (each.kind === 'said') await send({ kind: 'prompt', text: each.text });
        else if (each.kind === 'ended') await send({ kind: 'turn-end', ending: each.ending });
        else await send({ kind: 'tool', files: [], observed: [each] });
      }
    },
  };
}
