import type { Contributions } from '../contributions';

export const SHOW_VIEW = 'handshake.showModemx';

export const CONTRIBUTIONS: Contributions = {
  commands: [{ command: SHOW_VIEW, title: 'Show MODEMX Sessions' }],
};
