import * as fs from 'node:fs';
import { join } from 'node:path';
import { locate } from '../../src/io/location';
import { logOf } from '../../src/io/record/log';
import { sessionIn } from '../../src/io/record/session';
import { driven } from '../threads/support';
import { claudeRows, jsonLines } from './transcripts';

let serial = 0;

/** A Claude Code session whose transcript grows as its events are sent. */
export function transcribed(project, id, { cwd = project.root } = {}) {
  const path = join(project.folder, `${id}.jsonl`);
  const session = driven(project, id, { cwd, transcript: path });
  const add = (...rows) => {
    const stamp = () => ({
      uuid: `row-${++serial}`,
      timestamp: new Date((project.clock?.getTime() ?? Date.now()) + 1).toISOString(),
    });
    fs.appendFileSync(path, jsonLines(rows.map((row) => ({ cwd, ...stamp(), ...row }))));
  };
  return {
    ...session,
    path,
    add,
    async turn(request, report, ...tools) {
      await session.prompt(request);
      add(claudeRows.user(request), ...tools, claudeRows.reply(report));
      await session.stop(report);
    },
  };
}

export function turnsOf(project, id) {
  const location = locate(project.root, () => true);
  return sessionIn(logOf(location, id)).turns;
}

/** Every byte that Handshake has stored or written: all but the assistants' own transcripts. */
export function storedIn(project) {
  return Object.entries(project.snapshot())
    .flatMap(([path, text]) => (/^[^\\/]+\.jsonl$/.test(path) ? [] : text))
    .join('\n');
}
