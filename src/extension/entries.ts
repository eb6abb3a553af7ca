import type { ChatCommand, Operation } from '../operations/operation';
import { OPERATIONS } from '../operations/registry';

export interface PaletteEntry {
  readonly id: string;
  readonly title: string;
  readonly operation: Operation;
  readonly chat?: ChatCommand;
}

/** One entry for each operation with a `palette` title, and one for each chat command with a `title`. */
export function paletteEntries(): PaletteEntry[] {
  return OPERATIONS.flatMap((operation) => {
    const own = commandId(operation.name);
    const titled = (operation.chat ?? []).flatMap((chat) => (chat.title ? [{ chat, title: chat.title }] : []));
    return [
      ...(operation.palette ? [{ id: own, title: operation.palette, operation }] : []),
      ...titled.map(({ chat, title }) => ({
        id: titled.length > 1 || operation.palette ? commandId(chat.command) : own,
        title,
        operation,
        chat,
      })),
    ];
  }).filter(({ id }, index, all) => all.findIndex((entry) => entry.id === id) === index);
}

/** "profile setup" gives handshake.profileSetup. */
export function commandId(name: string): string {
  return `handshake.${name.replace(/[ -](\w)/g, (_, letter: string) => letter.toUpperCase())}`;
}
