import { type Contributions, HAS_FOLDER } from '../contributions';

export const CONTRIBUTIONS: Contributions = {
  activationEvents: ['onStartupFinished'],
  commands: [
    { command: 'handshake.menu', title: 'Show Menu of Common Actions', when: HAS_FOLDER },
    { command: 'handshake.showLog', title: 'Show Log' },
  ],
  settings: {
    'handshake.statusBar': {
      type: 'string',
      enum: ['always', 'withHandshake', 'never'],
      enumDescriptions: ['In every folder.', 'Only in projects that have a handshake.', 'Never.'],
      default: 'always',
      description:
        "When the status bar shows the handshake's age and drift. Age limits and alert levels are set in .handshake/config.yaml.",
    },
  },
};
