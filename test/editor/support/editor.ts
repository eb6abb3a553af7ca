import * as fs from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { name, publisher } from '../../../package.json';
import { ROOT, type Sandbox } from '../../support/sandbox';
import { ScriptedModel } from './model';
import { usesCodeServer } from './programs';
import { startCodeServer, startDesktop, type Workbench } from './workbench';

/** For a suite that starts an editor, which may have to be installed first. */
export const EDITOR_TIMEOUT = 900_000;
export const EXTENSION_ID = `${publisher}.${name}`;
const PATIENCE = Number(process.env.HANDSHAKE_TEST_PATIENCE ?? 90_000);

const SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.colorTheme': 'Dark Modern',
  'chat.mcp.autostart': 'never',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'security.workspace.trust.startupPrompt': 'never',
  'handshake.offerToConnect': false,
  // A run that passes the hour of a daily job would have its files changed by it.
  'handshake.schedule': false,
  'window.dialogStyle': 'custom',
};

export interface Options {
  settings?: object;
  env?: Record<string, string>;
  /** What to open; null for an empty window. Default: the sandbox's project. */
  open?: string | null;
  /** Leaves workspace trust on, so that the folder opens in Restricted Mode. */
  untrusted?: boolean;
  /** The scripted model's input limit. */
  tokens?: number;
  /** The window of a small laptop, 1366 by 768. */
  laptop?: boolean;
  /** Parts of the editor's API that Handshake does not get, as in a fork that lacks them. */
  without?: string[];
}

/** A real editor with the packaged extension installed, and a scripted model. */
export class Editor {
  page!: Page;

  private constructor(
    private readonly workbench: Workbench,
    readonly model: ScriptedModel,
  ) {}

  static async start(sandbox: Sandbox, options: Options = {}) {
    const data = fs.mkdtempSync(join(sandbox.folder, 'editor-'));
    const extensions = join(data, 'extensions');
    fs.cpSync(join(__dirname, 'scripted-model'), join(extensions, 'handshake-tests.scripted-model-1.0.0'), {
      recursive: true,
    });
    fs.mkdirSync(join(data, 'User'));
    fs.writeFileSync(join(data, 'User', 'settings.json'), JSON.stringify({ ...SETTINGS, ...options.settings }));

    const model = new ScriptedModel();
    const scripted = { SCRIPTED_PORT: String(await model.listen()), SCRIPTED_TOKENS: String(options.tokens ?? 32_000) };
    const setup = {
      folders: ['--user-data-dir', data, '--extensions-dir', extensions],
      flags: [
        '--enable-proposed-api',
        'handshake-tests.scripted-model',
        ...(options.untrusted ? [] : ['--disable-workspace-trust']),
      ],
      env: { ...sandbox.env, ...scripted, ...options.env },
    };
    let editor: Editor | undefined;
    try {
      editor = new Editor(await (usesCodeServer() ? startCodeServer(setup) : startDesktop(setup)), model);
      if (options.without) hideApi(extensions, options.without);
      await editor.open(options.open === null ? undefined : (options.open ?? sandbox.root));
      if (options.laptop) await editor.page.setViewportSize({ width: 1366, height: 768 });
      return editor;
    } catch (error) {
      await (editor ? editor.stop() : model.close());
      throw error;
    }
  }

  /** Opens a new window in place of this one, with a new extension host, and waits until Handshake is active. */
  async open(path?: string) {
    for (let tries = 0; tries < 3; tries++) {
      this.model.detach();
      this.page = await this.workbench.open(path);
      this.page.setDefaultTimeout(PATIENCE);
      await this.page.locator('.monaco-workbench .statusbar').waitFor();
      await this.until(
        () => this.evaluate((vscode, id) => vscode.extensions.getExtension(id)?.isActive, EXTENSION_ID),
        'activation',
      );
      // On a busy machine code-server sometimes opens a workspace file without its folders.
      if (path === undefined || (await this.evaluate((vscode) => vscode.workspace.workspaceFolders?.length))) return;
    }
    throw new Error(`The editor opened ${path} without a folder; see ${await this.screenshot('failure')}`);
  }

  /** Runs a function in the extension host. It gets `vscode` and one JSON argument, and can use nothing else. */
  evaluate(run, argument?) {
    return this.model.evaluate(run, argument);
  }

  command(id: string, ...args: unknown[]) {
    return this.evaluate(
      async (vscode, [name, ...rest]) => void (await vscode.commands.executeCommand(name, ...rest)),
      [id, ...args],
    );
  }

  openFile(path: string) {
    return this.evaluate(
      async (vscode, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
      path,
    );
  }

  /** Picks a command in the palette by its title, as a user would. */
  async palette(title: string) {
    await this.findInPalette(title);
    await this.pick(title);
  }

  /** The palette lists what applied when it opened, and a new window takes a while to know that. */
  async findInPalette(title: string) {
    const input = this.page.locator('.quick-input-box input');
    await this.until(async () => {
      await this.page.keyboard.press('F1');
      if (!(await this.appears(input))) return false;
      await input.fill(`>${title}`);
      if (await this.appears(this.entry(title))) return true;
      await this.page.keyboard.press('Escape');
    }, `"${title}" in the palette`);
  }

  /** Clicks an entry of the open quick pick. */
  async pick(text: string | RegExp) {
    await this.entry(text).click();
  }

  private entry(text: string | RegExp) {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first();
  }

  /** Types a message into the Chat view and sends it. */
  async send(message: string) {
    const input = this.page.locator('.interactive-input-part .monaco-editor').first();
    if (!(await input.isVisible())) await this.command('workbench.action.chat.open');
    // Wrapped lines are drawn in any order.
    const letters = (text: string) => [...text.replace(/\s/g, '')].sort().join('');
    // A page that is still loading takes the focus when it is ready.
    await this.until(async () => {
      await input.click();
      await this.page.keyboard.press('ControlOrMeta+A');
      await this.page.keyboard.press('Delete');
      // The space ends a command's name, so that Enter sends the message instead of taking a suggestion.
      await this.page.keyboard.insertText(`${message} `);
      const typed = await input.evaluate(async (node) => {
        await new Promise(requestAnimationFrame);
        return node.contains(document.activeElement) ? node.querySelector('.view-lines').textContent : '';
      });
      return letters(typed) === letters(message);
    }, 'the message in the input box');
    await this.page.keyboard.press('Enter');
  }

  /** Sends a message, and gives the text of the finished reply. */
  ask(message: string) {
    return this.replyTo(() => this.send(message));
  }

  /** Does something that starts a chat turn, such as clicking a button, and gives the text of the finished reply. */
  async replyTo(action: () => Promise<unknown>) {
    const rowOf = () =>
      this.lastReply.evaluateAll((found) => found[0]?.closest('.monaco-list-row')?.getAttribute('data-index'));
    const before = await rowOf();
    await action();
    await this.until(async () => ![before, undefined].includes(await rowOf()), 'a reply');
    await this.page.locator('.interactive-response.chat-most-recent-response:not(.chat-response-loading)').waitFor();
    return (await this.lastReply.innerText()).replaceAll('\u00A0', ' ');
  }

  get lastReply() {
    return this.page.locator('.interactive-response.chat-most-recent-response');
  }

  async newChat() {
    await this.command('workbench.action.chat.newChat');
    await this.page.locator('.interactive-response').first().waitFor({ state: 'detached' });
  }

  notice(text: string) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  get statusItem() {
    return this.page.locator(`.statusbar-item[id="${EXTENSION_ID}.handshake"]`);
  }

  /** Clicks the status bar item until its menu is open: in a new window, items that appear beside it move it. */
  async openMenu() {
    const title = this.page.locator('.quick-input-title', { hasText: /^Handshake$/ });
    await this.until(async () => {
      await this.statusItem.click();
      return this.appears(title);
    }, 'the menu');
  }

  /** One of the trees in the Handshake view, by its title. */
  pane(title: string) {
    return this.page.locator('.sidebar .pane', { has: this.page.locator(`.pane-header .title:text-is("${title}")`) });
  }

  row(pane: string, text: string | RegExp) {
    return this.pane(pane).locator('.monaco-list-row', { hasText: text }).first();
  }

  /** A tree draws only the rows that fit, so this scrolls from its top until the row is drawn. */
  async scrollTo(pane: string, text: string | RegExp) {
    const row = this.row(pane, text);
    let turn = 0;
    await this.until(async () => {
      if (await row.isVisible()) return true;
      await this.pane(pane).locator('.monaco-list').hover();
      await this.page.mouse.wheel(0, turn++ % 20 < 10 ? -100 : 100);
    }, `${text} under ${pane}`);
    return row;
  }

  /** Presses one of the buttons that a row shows under the pointer. */
  async press(row: Locator, button: string) {
    const target = row.getByRole('button', { name: button });
    await row.hover();
    let isOver = false;
    const clicked = target.click().finally(() => (isOver = true));
    // A row that another list pushes away from the pointer hides its buttons again.
    const following = this.until(async () => {
      if (!isOver && !(await target.isVisible())) await row.hover({ timeout: 1000 }).catch(() => undefined);
      return isOver;
    }, button);
    await Promise.all([clicked, following]);
  }

  /** Picks an entry of a row's context menu. */
  async choose(row: Locator, entry: string) {
    await row.click({ button: 'right' });
    // The menu takes no click in its first moments, but it takes a key.
    await this.page.getByRole('menuitem', { name: entry }).hover();
    await this.page.locator('.monaco-menu .action-item.focused', { hasText: entry }).waitFor();
    await this.page.keyboard.press('Enter');
  }

  /** The content of the visible webview. */
  get webview() {
    return this.page.frameLocator('iframe.webview:visible').frameLocator('#active-frame');
  }

  /** Asks until the answer is truthy, and gives it. For states that have no event to wait on. */
  async until(ask: () => unknown, what = String(ask)) {
    const deadline = Date.now() + PATIENCE;
    for (;;) {
      const answer = await ask();
      if (answer) return answer;
      if (Date.now() > deadline)
        throw new Error(`Gave up waiting for ${what}; see ${await this.screenshot('failure')}`);
      await this.page.waitForTimeout(100);
    }
  }

  /** Whether something shows up soon, for a step that is repeated until it does. */
  appears(locator: Locator) {
    return locator.waitFor({ timeout: 5000 }).then(
      () => true,
      () => false,
    );
  }

  /** Saves a picture of the window in test-results/, and gives its path. */
  async screenshot(name: string) {
    const path = join(ROOT, 'test-results', `${name}.png`);
    await this.page.screenshot({ path, animations: 'disabled' });
    return path;
  }

  /** A screenshot; with HANDSHAKE_TEST_LOOKS set, also one in the light theme, and with `narrow` a third. */
  async look(name: string) {
    await this.screenshot(name);
    if (!process.env.HANDSHAKE_TEST_LOOKS) return;
    const size = this.page.viewportSize();
    await this.useTheme('Light Modern', '.vs');
    await this.screenshot(`${name}-light`);
    if (process.env.HANDSHAKE_TEST_LOOKS === 'narrow') {
      await this.page.setViewportSize({ width: 760, height: 640 });
      await this.screenshot(`${name}-light-narrow`);
      if (size) await this.page.setViewportSize(size);
    }
    await this.useTheme(SETTINGS['workbench.colorTheme'], '.vs-dark');
  }

  private async useTheme(name: string, kind: string) {
    await this.evaluate(
      (vscode, theme) => vscode.workspace.getConfiguration('workbench').update('colorTheme', theme, true),
      name,
    );
    await this.page.locator(`.monaco-workbench${kind}`).waitFor();
  }

  async stop() {
    await this.workbench.stop();
    this.model.close();
  }
}

function hideApi(extensions: string, names: string[]) {
  const installed = fs.readdirSync(extensions).find((name) => name.startsWith(EXTENSION_ID)) ?? '';
  const path = join(extensions, installed, 'dist', 'editor.js');
  const shim = `{
    const load = require;
    const api = Object.getOwnPropertyDescriptors(load('vscode'));
    for (const name of ${JSON.stringify(names)}) delete api[name];
    const reduced = Object.defineProperties({}, api);
    require = (id) => (id === 'vscode' ? reduced : load(id));
  }`;
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace('{', `{${shim}`));
}
