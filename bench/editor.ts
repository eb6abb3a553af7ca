import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { claudeRows, jsonLines } from '../test/record/transcripts';
import { Editor, EXTENSION_ID } from '../test/editor/support/editor';
import { writeTranscripts } from './history';
import { compare, type Measurement, median } from './measuring';
import { projectOf } from './projects';

const WINDOWS = 5;
const OPENINGS = { windows: 2, each: 5 };

/** The editor's own figures from its Startup Performance report: loading the code, the call, and its end. The code cache is warm. */
export async function activation(): Promise<Measurement[]> {
  const project = projectOf(2000, 370);
  const editor = await Editor.start(project);
  const times: number[][] = [[], []];
  try {
    for (let window = 0; window < WINDOWS; window++) {
      await editor.open(project.root);
      // The report lists only the extensions that are active when it is opened.
      await editor.until(() => editor.evaluate((vscode) => vscode.extensions.getExtension('vscode.git')?.isActive));
      await editor.command('perfview.show');
      const report = await editor.until(() =>
        editor.evaluate(
          (vscode, id) =>
            vscode.workspace.textDocuments
              .map((document) => document.getText())
              .find((text) => text.includes(`| ${id}`)),
          EXTENSION_ID,
        ),
      );
      for (const [index, id] of [EXTENSION_ID, 'vscode.git'].entries()) {
        const row = String(report)
          .split('\n')
          .map((line) => line.split('|').map((cell) => cell.trim()))
          .find((cells) => cells[1] === id);
        times[index].push(row.slice(3, 6).reduce((sum, cell) => sum + Number(cell), 0));
      }
      await editor.command('workbench.action.closeAllEditors');
    }
  } finally {
    await editor.stop();
  }
  return [compare("the extension's activation", 1, times.map(median), 'the Git extension')];
}

/** From the command that opens the closed view until Work shows a goal that was changed meanwhile. */
export async function view(): Promise<Measurement[]> {
  const cases = [1000, 10].map((size) => {
    const project = projectOf(2000, 370, `threads-${size}`);
    const folder = writeTranscripts(project, 0, size, 1);
    // Finished threads are folded away, so each is left in mid-turn.
    for (const name of readdirSync(folder))
      appendFileSync(join(folder, name), jsonLines([claudeRows.reply('Let me check the next zone.')]));
    const { found } = project.json('connect', 'claude');
    if (found.threads !== size) throw new Error(`There are ${found.threads} threads, not ${size}.`);
    rmSync(folder, { recursive: true });
    return { project, id: project.json('threads').threads[0].id, times: [] as number[] };
  });
  const editor = await Editor.start(cases[0].project, { open: null });
  try {
    for (let window = 0; window < OPENINGS.windows; window++)
      for (const { project, id, times } of cases) {
        await editor.open(project.root);
        // The first opening in a window only warms it up.
        for (let round = -1; round < OPENINGS.each; round++) {
          await editor.command('workbench.action.closeSidebar');
          const goal = `Goal ${window} ${round}`;
          project.json('thread', 'rename', id, goal);
          // The reading that the change sets off is over by the time a user looks.
          await editor.page.waitForTimeout(2500);
          const start = performance.now();
          await editor.command('handshake.showView');
          await editor.page.waitForFunction(
            (text) => document.querySelector('.sidebar')?.textContent.includes(text),
            goal,
          );
          if (round >= 0) times.push(performance.now() - start);
        }
      }
  } finally {
    await editor.stop();
  }
  return [
    compare(
      'opening the view with 1,000 threads',
      1.5,
      cases.map(({ times }) => median(times)),
      'with ten',
    ),
  ];
}
