import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { type Connectable, CONNECTABLE_TITLES } from '../../core/assistants/names';
import type { Before } from '../../core/assistants/settings';
import type { Wire } from '../../core/assistants/wiring';
import { explain } from '../../core/errors';
import { encode, UTF8 } from '../../core/text/encoding';
import { listFolder, readTextFile, replaceFile, type TextFile } from '../../io/files';
import { mappingAt } from '../../io/store/state';
import type { Site } from './site';

export interface FileChange {
  readonly path: string;
  readonly change: 'created' | 'changed' | 'removed' | 'unchanged';
  /** What was added or taken out. */
  readonly entries: readonly string[];
  /** Entries that were there have been brought up to date. */
  readonly upgraded?: true;
}

/** How a file stood before the first connect. It is private, so a teammate's disconnect does without it. */
interface Receipt extends Before {
  created?: boolean;
  /** The folders that were made for it, innermost first. */
  folders?: string[];
}

/** A settings file on its way from `file` to `text`. Nothing is written until every draft is ready. */
export interface Draft {
  readonly path: string;
  readonly file: TextFile | undefined;
  text: string;
  receipt: Receipt | undefined;
  upgraded?: true;
}

export type Plan = ReturnType<typeof draftChanges>;

export function draftChanges(
  site: Site,
  agents: readonly Connectable[],
  wires: (agent: Connectable) => readonly Wire[],
  edit: (draft: Draft, wire: Wire) => string,
) {
  const receipts = storedReceipts(site);
  const drafts = new Map<string, Draft>();
  const open = (path: string): Draft => {
    const file = readTextFile(site.resolve(path), path);
    return { path, file, text: file?.text ?? '', receipt: receipts[path] };
  };
  const report = agents.map((agent) => {
    const files = new Map<string, FileChange>();
    for (const wire of wires(agent)) {
      const path = site.nameOf(wire.path);
      const draft = drafts.get(path) ?? open(path);
      drafts.set(path, draft);
      const old = draft.text;
      draft.text = edit(draft, { ...wire, path });
      const entries = [...(files.get(path)?.entries ?? []), ...(draft.text === old ? [] : [describe(wire)])];
      const change =
        entries.length === 0 ? 'unchanged' : isSpent(draft) ? 'removed' : draft.file ? 'changed' : 'created';
      files.set(path, { path, change, entries, upgraded: draft.upgraded });
    }
    return { agent, title: CONNECTABLE_TITLES[agent], files: [...files.values()] };
  });
  return { report, changed: [...drafts.values()].filter(({ text, file }) => text !== (file?.text ?? '')) };
}

/** Plans again under the lock, and writes. The receipts go first, so that a crash leaves none missing. */
export function applyPlan(site: Site, plan: () => Plan): Promise<Plan['report']> {
  return site.receipts.locked(() => {
    const { report, changed } = plan();
    const files = { ...storedReceipts(site), ...Object.fromEntries(changed.map((d) => [d.path, d.receipt])) };
    site.receipts.update({ files });
    for (const draft of changed) save(site, draft);
    for (const { path, receipt } of changed.filter(isSpent))
      removeEmptyFolders(site, receipt?.folders ?? (site.project ? foldersOf(path) : []));
    return report;
  });
}

export function firstReceipt(site: Site, { path, file }: Draft): Receipt {
  // Another file's receipt may know that a folder which is here now was made by `connect` too.
  const made = Object.entries(storedReceipts(site)).flatMap(([other, receipt]) =>
    fs.existsSync(site.resolve(other)) ? (receipt?.folders ?? []) : [],
  );
  const isOurs = (folder: string) => made.includes(folder) || !fs.existsSync(site.resolve(folder));
  return { created: !file, folders: foldersOf(path).filter(isOurs) };
}

function save(site: Site, draft: Draft): void {
  const path = site.resolve(draft.path);
  // An assistant goes on to keep its sign-in in some of the user's own files.
  const mode = draft.file?.mode ?? (site.project ? undefined : 0o600);
  try {
    if (draft.file) fs.accessSync(path, fs.constants.W_OK);
    if (isSpent(draft)) fs.rmSync(path);
    else replaceFile(path, encode(draft.text, draft.file?.encoding ?? UTF8), mode);
  } catch (error) {
    throw explain(error, draft.path);
  }
}

/** Nothing is left of a file that `connect` created. */
function isSpent({ text, receipt }: Draft): boolean {
  return text === '' && (receipt?.created ?? true);
}

function storedReceipts({ receipts }: Site): Record<string, Receipt | undefined> {
  return mappingAt(receipts.read(), 'files') as Record<string, Receipt>;
}

function foldersOf(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' || folder === '~' || folder === path ? [] : [folder, ...foldersOf(folder)];
}

function removeEmptyFolders(site: Site, folders: readonly string[]): void {
  for (const path of folders.map((folder) => site.resolve(folder))) {
    if (fs.existsSync(path) && listFolder(path).length === 0) fs.rmdirSync(path);
  }
}

function describe(wire: Wire): string {
  if (wire.kind === 'hooks') return `hooks for ${Object.keys(wire.events).join(', ')}`;
  if (wire.kind === 'plugin') return 'the plugin, which brings the hooks and the MCP server';
  return wire.kind === 'pointer' ? 'a pointer to the handshake' : 'the MCP server "handshake"';
}
