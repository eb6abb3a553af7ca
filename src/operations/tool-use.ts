import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Reply } from '../core/assistants/event';
import type { ToolCall } from '../core/record/tool-call';
import { simpleCommands } from '../core/shell/commands';
import type { SimpleCommand } from '../core/shell/model';
import { expand } from '../core/shell/wildcards';
import { listEntries, nearestRealPath } from '../io/files';
import type { Location } from '../io/location';
import type { Context } from './operation';

/** A tool call that has not run yet. The assistant that makes it is the context's `actor`. */
export interface ToolUse {
  readonly session: string;
  /** Whether the assistant can put a question to the user. Where it cannot, a question becomes a denial. It may take time. */
  readonly asks: () => boolean;
  /** The real, absolute paths that an edit tool would write. */
  readonly files: readonly string[];
  /** The command line that a shell tool would run. */
  readonly line?: string;
  /** Its simple commands, with real paths and the files that wildcards stand for. The first call loads the parser, so look at `line` first. */
  commands(): readonly SimpleCommand[];
}

/** Looks at a tool call before it runs. It is part of the hook's bundle, so it imports nothing heavy. */
export type ToolCheck = (
  use: ToolUse,
  location: Location,
  context: Context,
) => Reply | undefined | Promise<Reply | undefined>;

/** `folder` is where the assistant works. */
export function toolUse(call: ToolCall, by: { session: string; asks: () => boolean; folder: string }): ToolUse {
  const folder = resolve(by.folder, call.folder ?? '');
  const line = call.command;
  const real = (paths: readonly string[]) => paths.flatMap((path) => expand(path, listEntries)).map(nearestRealPath);
  const parse = () =>
    (line ? simpleCommands(line, { folder, home: homedir() }) : []).map((command) => ({
      ...command,
      folder: nearestRealPath(command.folder),
      writes: real(command.writes),
      rewrites: real(command.rewrites),
      removes: real(command.removes),
    }));
  let commands: SimpleCommand[] | undefined;
  let asks: boolean | undefined;
  const files = call.files.map((path) => nearestRealPath(resolve(folder, path)));
  return { session: by.session, asks: () => (asks ??= by.asks()), files, line, commands: () => (commands ??= parse()) };
}
