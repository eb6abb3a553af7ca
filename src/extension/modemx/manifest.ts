import type { Contributions } from '../contributions';

export const SHOW_VIEW = 'handshake.showModemx';

export const VIEW_TYPE = 'handshake.modemx';

export const CONTRIBUTIONS: Contributions = {
  activationEvents: [`onWebviewPanel:${VIEW_TYPE}`],
  commands: [{ command: SHOW_VIEW, title: 'Show MODEMX Sessions' }],
};
