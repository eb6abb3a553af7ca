import type * as vscode from 'vscode';
import * as assistants from './assistants';
import * as chat from './chat';
import { CurrentProject } from './current';
import { Host } from './host';
import * as language from './language';
import * as modemx from './modemx';
import * as palette from './palette';
import * as schedule from './schedule';
import * as status from './status';
import * as terminal from './terminal';
import * as view from './view';
import * as why from './why';

export function activate(extension: vscode.ExtensionContext): void {
  const host = new Host(extension);
  const current = new CurrentProject(host);
  // Forks lack parts of the API, and one missing part must not take the others with it.
  for (const [name, feature] of Object.entries({
    palette,
    status,
    view,
    terminal,
    chat,
    language,
    assistants,
    schedule,
    modemx,
    why,
  })) {
    try {
      feature.activate(host, current);
    } catch (error) {
      host.log.error(`The ${name} feature is not available in this editor.`, error);
    }
  }
}
