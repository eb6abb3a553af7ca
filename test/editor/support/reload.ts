import { type Editor, EXTENSION_ID } from './editor';

/** Reloads the window as a user does. Unlike `Editor.open`, this lets the editor save its tabs and chats first. */
export async function reload(editor: Editor) {
  const { page, model } = editor;
  await editor.findInPalette('Developer: Reload Window');
  model.detach();
  await Promise.all([page.waitForEvent('load'), editor.pick('Reload Window')]);
  await page.locator('.monaco-workbench .statusbar').waitFor();
  await editor.until(
    () => editor.evaluate((vscode, id) => vscode.extensions.getExtension(id)?.isActive, EXTENSION_ID),
    'activation',
  );
}
