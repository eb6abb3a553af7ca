import { type Contributions, HAS_FOLDER, HAS_HANDSHAKE } from '../contributions';
import { paletteEntries } from '../entries';

const IN_PREVIEW = 'resourceScheme == handshake-preview';

/** Where a command applies, by its operation's first word. Any other needs a handshake. */
const APPLIES: Readonly<Record<string, string>> = {
  boot: HAS_FOLDER,
  new: HAS_FOLDER,
  import: HAS_FOLDER,
  check: HAS_FOLDER,
  doctor: HAS_FOLDER,
  convention: HAS_FOLDER,
  uninstall: HAS_FOLDER,
  profile: 'true',
  pause: `${HAS_HANDSHAKE} && !handshake.paused`,
  unpause: 'handshake.paused',
  resume: `${HAS_HANDSHAKE} && isWorkspaceTrusted`,
  trust: `${HAS_HANDSHAKE} && isWorkspaceTrusted`,
  schedule: `${HAS_HANDSHAKE} && isWorkspaceTrusted`,
  'merge-driver': `${HAS_HANDSHAKE} && isWorkspaceTrusted`,
};

/** For those that are also buttons in the view. */
const ICONS: Readonly<Record<string, string>> = {
  'handshake.recall': '$(search)',
  'handshake.pause': '$(debug-pause)',
  'handshake.unpause': '$(debug-continue)',
  'handshake.ruleAdd': '$(add)',
};

export const CONTRIBUTIONS: Contributions = {
  commands: [
    ...paletteEntries().map(({ id, title, operation }) => ({
      command: id,
      title,
      icon: ICONS[id],
      when: APPLIES[operation.name.replace(/ .*/, '')] ?? HAS_HANDSHAKE,
    })),
    { command: 'handshake.fix', title: 'Fix False Claims…', when: HAS_FOLDER },
    { command: 'handshake.applyPreview', title: 'Apply', when: IN_PREVIEW },
    { command: 'handshake.discardPreview', title: 'Discard', when: IN_PREVIEW },
  ],
  other: {
    // Without an icon a command shows its title, and these two must be hard to miss.
    menus: {
      'editor/title': [
        { command: 'handshake.applyPreview', when: IN_PREVIEW, group: 'navigation@-20' },
        { command: 'handshake.discardPreview', when: IN_PREVIEW, group: 'navigation@-19' },
      ],
    },
    // The keys have a command of their own, since a button without an icon would print its key under its title.
    keybindings: [
      {
        command: 'handshake.decidePreview',
        args: true,
        key: 'ctrl+enter',
        mac: 'cmd+enter',
        when: `${IN_PREVIEW} && editorTextFocus`,
      },
      {
        command: 'handshake.decidePreview',
        args: false,
        key: 'escape',
        when: `${IN_PREVIEW} && editorTextFocus && !findWidgetVisible && !editorHasSelection`,
      },
    ],
  },
};
