import type { Contributions } from '../contributions';

export const CONTRIBUTIONS: Contributions = {
  settings: {
    'handshake.terminalCommand': {
      type: 'boolean',
      default: true,
      description:
        'Put the `handshake` command on the PATH of new integrated terminals. One that you installed comes first.',
    },
  },
};
