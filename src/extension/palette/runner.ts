import { join } from 'node:path';
import * as vscode from 'vscode';
import { CODES, isCode } from '../../core/check/codes';
import { HELP } from '../../core/check/help';
import { isRecord } from '../../core/data';
import { count } from '../../core/text/words';
import type { Report } from '../../operations/check/check';
import { type Format, paragraphs, PLAIN } from '../../operations/format';
import type { Context, FileChange } from '../../operations/operation';
import { operationNamed } from '../../operations/registry';
import type { Host } from '../host';
import { notify } from '../notices';
import { approveChange } from '../preview';
import type { PaletteEntry } from '../entries';
import { Problems } from './problems';
import { askFor, collectInput } from './questions';
import { Reports } from './reports';
import { search } from './search';

/** Their result only confirms what was done, so a list in it is no reason for a page. */
const RECEIPTS = ['refresh', 'close'];

/** Runs the palette's commands, and shows each result where the editor shows its kind. */
export class Runner {
  private readonly reports: Reports;
  private readonly problems: Problems;

  constructor(private readonly host: Host) {
    this.reports = new Reports(host);
    this.problems = new Problems(host);
  }

  async run(entry: PaletteEntry, given: Record<string, unknown>): Promise<unknown> {
    const { host } = this;
    const { operation, title } = entry;
    const name = title.replace(/^Show |[:…].*/g, '');
    const folder = await host.folderOf(given);
    if (operation.name === 'recall' && !isRecord(given.input)) return search(host, folder);
    const raw = isRecord(given.input) ? given.input : await collectInput(entry, host.context(folder));
    const approve = async (change: FileChange) => {
      if (await approveChange(host, change, title.replace(/^.*: |…/g, ''))) return true;
      throw new vscode.CancellationError();
    };
    const { input, result } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title },
      () => host.perform(operation, raw, this.context(folder, approve)),
    );

    const render = (format: Format) => operation.render(result, format, input);
    const plain = render(PLAIN);
    if (operation.name === 'check' && (await this.problems.show(folder, result as Report))) return result;
    if (operation.name === 'new' && isRecord(result) && typeof result.path === 'string')
      await vscode.window.showTextDocument(vscode.Uri.file(result.path));
    const isShort =
      operation.name !== 'told' &&
      plain.length < 400 &&
      (RECEIPTS.includes(operation.name) || !/^\s*[-#]/m.test(plain));
    // With its backticks, so that a command which it suggests becomes a button.
    if (operation.name === 'new' || isShort)
      notify('info', inSentences(render({ ...PLAIN, code: (value) => `\`${PLAIN.code(value)}\`` })), folder);
    else await this.reports.show(name, folder, render);
    return result;
  }

  /** `check --fix`, with each file's change shown first. */
  async fix(given: Record<string, unknown>): Promise<unknown> {
    const { host } = this;
    const folder = await host.folderOf(given);
    let offered = 0;
    const approve = (change: FileChange) => {
      offered++;
      return approveChange(host, change, 'Fix');
    };
    const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && /\.md$/i.test(uri.path));
    for (const document of unsaved) if (host.activeFolder(document.uri) === folder) await document.save();
    const { result } = await host.perform(operationNamed('check'), { fix: true }, this.context(folder, approve));
    const report = result as Report;
    host.notifyChange();
    if (offered > 0 && report.fixed.length === 0) return report;
    const isAnyLeft = await this.problems.show(folder, report);
    const done =
      offered > 0 ? `Fixed ${count(report.fixed.length, 'problem')}.` : 'There is nothing that is safe to fix.';
    notify('info', isAnyLeft ? `${done} The Problems panel has the rest.` : done);
    return report;
  }

  /** The page behind a diagnostic's code. */
  async explain(code: string): Promise<void> {
    if (!isCode(code)) return;
    const manual = join(this.host.extension.extensionPath, 'docs', 'checking.md');
    await this.reports.show(code, undefined, (format) =>
      paragraphs(
        format.text(CODES[code].summary),
        format.heading('What to do'),
        `${format.text(HELP[code])} The light bulb on the line has the fixes that are known.`,
        format.heading('Change its severity, or turn it off'),
        `In ${format.code('.handshake/config.yaml')}, give error, warning, info or off:`,
        format.block(`check:\n  severity: { ${code}: ${CODES[code].severity} }`, 'yaml'),
        `${format.link('The manual', manual)} describes every code, and the comments that silence one finding.`,
      ),
    );
  }

  private context(folder: string, approve: Context['approve']): Context {
    return this.host.context(folder, { warn: (message) => notify('warning', message, folder), ask: askFor, approve });
  }
}

/** A notification has one paragraph, so each titled list becomes a sentence. */
function inSentences(text: string): string {
  return text.replace(/:?((?:\n- .*)+)/g, (_, items: string) => {
    const parts = items.split('\n- ').slice(1);
    return `: ${parts.map((part) => part.replace(/\.$/, '')).join('; ')}.`;
  });
}
