import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeRows, jsonLines } from '../test/record/transcripts';
import type { Sandbox } from '../test/support/sandbox';
import { compare, type Measurement, sideBySide, timeCli, timeNode } from './measuring';
import { projectOf } from './projects';

/** A turn of about 50 KB: a request, a file read, an edit, a red test and a report that names files. */
function turnRows(project: Sandbox, turn: number) {
  const file = `src/area${(turn % 80) + 10}/module${(turn % 80) + 10}.ts`;
  const report = Array.from(
    { length: 8 },
    (_, line) => `Case ${line} of turn ${turn} is off because \`${file}\` rounds a float.`,
  );
  return jsonLines([
    claudeRows.user(`Round the fares of zone ${turn} to whole cents`),
    ...claudeRows.tool(`r${turn}`, 'Read', { file_path: project.path(file) }, 'const fare = 1;\n'.repeat(3000)),
    ...claudeRows.tool(`e${turn}`, 'Edit', { file_path: project.path(file) }),
    ...claudeRows.tool(`t${turn}`, 'Bash', { command: 'npm test | tail' }, `not ok 1 - rounds zone ${turn}`),
    claudeRows.reply(report.join('\n\n')),
  ]);
}

/** A session whose transcript has this many turns already. Each call adds one, and times its end. */
function session(project: Sandbox, id: string, turns: number) {
  const path = join(project.folder, `${id}.jsonl`);
  writeFileSync(path, Array.from({ length: turns }, (_, turn) => turnRows(project, turn)).join(''));
  let turn = turns;
  return () => {
    appendFileSync(path, turnRows(project, ++turn));
    const event = {
      hook_event_name: 'Stop',
      session_id: id,
      prompt_id: `p${turn}`,
      cwd: project.root,
      transcript_path: path,
    };
    return timeCli(project, ['hook', 'claude'], { input: JSON.stringify(event) });
  };
}

export async function handover(): Promise<Measurement[]> {
  const project = projectOf(20_000, 370, 'handover');
  const [long, short] = [session(project, 'long', 1000), session(project, 'short', 1)];
  const ends = await sideBySide([long, short], 15);
  const boot = () => timeCli(project, ['boot', '--session', 'bench'], { expect: /## Handover[^]*rounds zone/ });
  const status =
    "require('node:child_process').execFile('git', ['--no-optional-locks', 'status', '-sb'], (_, out) => console.log(out))";
  const onlyGit = () => timeNode(project, ['-e', status], { expect: /## main/ });
  const afterTurn = () => (short(), boot());
  const [first, again, floor] = await sideBySide([afterTurn, boot, onlyGit], 21);
  return [
    compare("a turn's end after a 50 MB transcript", 1.3, ends, 'after a short one'),
    compare('boot with a handover, just after a turn', 1.6, [first, floor], 'Node running only git status'),
    compare('the same boot again', 1.6, [again, floor], 'Node running only git status'),
  ];
}
