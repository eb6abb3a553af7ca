import type { Act } from './row';

/** What can be done with a thread, from its row and from its page. */
export function threadActs({ id, goal }: { id: string; goal: string }) {
  const command = (name: string, more?: object): Act => ({ command: `handshake.${name}`, argument: { id, ...more } });
  return {
    open: command('openThread'),
    /** Without an assistant it asks which. */
    continueIn: (assistant?: string) => command('continueThread', { assistant }),
    changes: command('showChanges'),
    change: (path: string) => command('showChanges', { path }),
    rename: command('renameThread', { goal }),
    close: { operation: 'thread done', input: { id } } satisfies Act,
    forget: command('forgetThread', { goal }),
  };
}
