import { type Contributions, HAS_HANDSHAKE } from '../contributions';

const IN_FILE = `${HAS_HANDSHAKE} && resourceScheme == file`;

export const CONTRIBUTIONS: Contributions = {
  commands: [{ command: 'handshake.why', title: 'Why Is This Here?', when: IN_FILE }],
  settings: {
    'handshake.whyHover': {
      type: 'boolean',
      default: true,
      description: 'When you hover over a line that an assistant wrote, show the request behind it and the date.',
    },
  },
  other: { menus: { 'editor/context': [{ command: 'handshake.why', when: IN_FILE, group: 'navigation@90' }] } },
};
