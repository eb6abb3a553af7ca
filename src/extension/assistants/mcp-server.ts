import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { version } from '../../../package.json';
import type { Host } from '../host';
import { MCP_PROVIDER } from './manifest';

/** Lists one server for each folder. It runs on the editor's own binary, so it needs no Node. */
export function registerMcpServer(host: Host): void {
  const changed = new vscode.EventEmitter<void>();
  const define = (folder: string) => {
    const { dist, home } = host.context(folder);
    const label = host.folders().length > 1 ? `Handshake (${basename(folder)})` : 'Handshake';
    const env = { ELECTRON_RUN_AS_NODE: '1', OBI_HOME: home };
    const args = [join(dist, 'cli.js'), 'mcp'];
    const definition = new vscode.McpStdioServerDefinition(label, process.execPath, args, env, version);
    definition.cwd = vscode.Uri.file(folder);
    return definition;
  };
  const isWanted = () => vscode.workspace.isTrusted && vscode.workspace.getConfiguration('handshake').get('mcpServer');
  host.keep(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('handshake.mcpServer')) changed.fire();
    }),
    vscode.lm.registerMcpServerDefinitionProvider(MCP_PROVIDER, {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => (isWanted() ? host.folders().map(define) : []),
    }),
  );
}
