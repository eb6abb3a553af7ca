import { Editor, EXTENSION_ID } from '../test/editor/support/editor';
import { compare, type Measurement, median } from './measuring';
import { projectOf } from './projects';

const WINDOWS = 5;

/** The editor's own figures from its Startup Performance report: loading the code, the call, and its end. */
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
