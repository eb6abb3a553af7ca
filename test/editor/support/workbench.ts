import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { _electron, chromium, type Page } from 'playwright-core';
import { chromiumPath, codeServer, vsix } from './programs';

/** A running editor that shows one window at a time. */
export interface Workbench {
  /** Opens a folder, a .code-workspace file, or with no path an empty window, in place of the current window. */
  open(path?: string): Promise<Page>;
  stop(): Promise<void>;
}

export interface Setup {
  folders: string[];
  flags: string[];
  env: Record<string, string>;
}

const VIEWPORT = { width: 1400, height: 860 };

export async function startCodeServer({ folders, flags, env }: Setup): Promise<Workbench> {
  const { node, entry } = codeServer();
  const executablePath = chromiumPath();
  const options = { env: { ...env, EXTENSIONS_GALLERY: '{}' } };
  execFileSync(node, [entry, ...folders, '--install-extension', vsix()], options);
  const quiet = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  const server = spawn(node, [entry, ...folders, ...flags, ...quiet], { ...options, detached: true });
  const kill = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-(server.pid as number), 'SIGKILL');
  process.on('exit', kill);
  const address = await new Promise((resolve, reject) => {
    let output = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        output = (output + chunk).slice(-4000);
        const listening = /listening on (http:\S+)/.exec(output);
        if (listening) resolve(listening[1]);
      });
    }
    server.on('exit', () => reject(new Error(`code-server ended:\n${output}`)));
  });

  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
  const browser = await chromium.launch({ executablePath, args });
  const context = await browser.newContext({ viewport: VIEWPORT, permissions: ['clipboard-read', 'clipboard-write'] });
  await context.route(
    (url) => url.hostname !== '127.0.0.1' && !url.hostname.includes('vscode-resource'),
    (route) => route.abort(),
  );
  let page: Page | undefined;
  return {
    async open(path) {
      page ??= await context.newPage();
      const query =
        path === undefined
          ? 'ew=true'
          : `${path.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(path)}`;
      await page.goto(`${address}?${query}`, { timeout: 120_000 });
      return page;
    },
    async stop() {
      await browser.close();
      const ended = once(server, 'exit');
      if (kill()) await ended;
      process.off('exit', kill);
    },
  };
}

/** Desktop VS Code, which needs the internet and a display. */
export async function startDesktop({ folders, flags, env }: Setup): Promise<Workbench> {
  const executablePath = await downloadAndUnzipVSCode();
  const [cli, ...cliArgs] = resolveCliArgsFromVSCodeExecutablePath(executablePath, { reuseMachineInstall: true });
  execFileSync(cli, [...cliArgs, ...folders, '--install-extension', vsix()], { shell: process.platform === 'win32' });
  let application;
  return {
    async open(path) {
      await application?.close();
      const args = [
        ...folders,
        ...flags,
        '--new-window',
        '--skip-welcome',
        '--disable-updates',
        ...(path ? [path] : []),
      ];
      application = await _electron.launch({ executablePath, args, env: { ...process.env, ...env } });
      return application.firstWindow();
    },
    stop: async () => application?.close(),
  };
}
