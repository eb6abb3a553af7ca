import { claudeRows, jsonLines } from '../test/record/transcripts';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openProject } from '../src/io/project';
import { adoptTranscripts } from '../src/operations/record/catch-up';
import { compare, type Measurement, sideBySide, timeCli, timeNode } from './measuring';
import { projectOf } from './projects';

const SESSIONS = 1000;
const HOT = 'src/fares.ts';
const lineOf = (session: number, line = 0) => `export const fareOfZone${session}Step${line} = priceOfZone(${line});`;

/** Each session rewrites a line of one file that all have in common, and sixty lines of five others. */
export async function why(): Promise<Measurement[]> {
  const project = projectOf(2000, 370, 'why');
  const folder = join(project.home, '.claude', 'projects', project.root.replace(/[^a-z0-9]/gi, '-'));
  mkdirSync(folder, { recursive: true });
  for (let session = 0; session < SESSIONS; session++) {
    const edit = (path: string, lines: number) => {
      const text = Array.from({ length: lines }, (_, line) => lineOf(session, line)).join('\n');
      const input = { file_path: project.path(path), old_string: text.replaceAll('price', 'guess'), new_string: text };
      return claudeRows.tool(`${session}${path}`, 'Edit', input);
    };
    const rows = [
      claudeRows.user(`Fix the fare of zone${session}`),
      ...edit(HOT, 1),
      ...[0, 1, 2, 3, 4].flatMap((file) => edit(`src/zone${session % 100}/part${file}.ts`, 12)),
      claudeRows.reply('It was wrong because the price was guessed.'),
    ];
    const timestamp = new Date(Date.now() - (SESSIONS - session + 1) * 3_600_000).toISOString();
    const stamp = { sessionId: `s${session}`, cwd: project.root, gitBranch: `zone${session}`, timestamp };
    writeFileSync(join(folder, `s${session}.jsonl`), jsonLines(rows.map((row) => ({ ...row, ...stamp }))));
  }
  const { length } = await adoptTranscripts(await openProject(project.root, project.context()));
  if (length !== SESSIONS) throw new Error(`Only ${length} sessions were stored.`);
  project.commit('wip', { [HOT]: Array.from({ length: SESSIONS }, (_, each) => `${lineOf(each)}\n`).join('') });

  const ask = () => timeCli(project, ['why', `${HOT}:501`], { expect: /Fix the fare of zone500"/ });
  const blame = `require('node:child_process').execFile('git', ['blame', '${HOT}'], (_, out) => console.log(out))`;
  const asked = await sideBySide([ask, () => timeNode(project, ['-e', blame], { expect: /Zone500/ })], 15, 2);

  const send = (event: string, fields: object, expect?: RegExp) => {
    const input = JSON.stringify({ session_id: 'now', cwd: project.root, hook_event_name: event, ...fields });
    return timeCli(project, ['hook', 'claude'], { input, expect });
  };
  const edit = (path: string, old_string: string, new_string: string, expect?: RegExp) =>
    send(
      'PreToolUse',
      { tool_name: 'Edit', tool_input: { file_path: project.path(path), old_string, new_string } },
      expect,
    );
  send('UserPromptSubmit', { prompt: 'Print receipts with German month names' });
  const [hot, cold, bare] = await sideBySide(
    [
      ...[HOT, 'src/new.ts'].map((path) => () => edit(path, lineOf(3), `${lineOf(3)}\nconst monthNames = [];`)),
      () => timeNode(project, ['-e', '0']),
    ],
    31,
  );
  edit(HOT, lineOf(999), lineOf(999).replace('price', 'guess'), /puts back/);
  return [
    compare('`why` on a line, with 1,000 sessions', 3, asked, 'Node running only git blame'),
    compare('the hook before an edit of a file that 1,000 sessions have changed', 1.4, [hot, bare], 'node -e 0'),
    compare('the same hook for a file that none has changed', undefined, [cold, bare], 'node -e 0'),
  ];
}
