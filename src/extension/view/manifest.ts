import { type Contributions, HAS_FOLDER, HAS_HANDSHAKE } from '../contributions';
import { ROW_ACTION_NAMES, ROW_ACTIONS, rowCommand } from './actions';

const tree = (id: string, name: string, initialSize: number) => ({
  id: `handshake.${id}`,
  name,
  icon: 'media/view.svg',
  when: HAS_HANDSHAKE,
  initialSize,
});

const welcome = (project: string, ...lines: string[]) => ({
  view: 'handshake.start',
  when: `handshake.project == ${project}`,
  contents: lines.join('\n'),
});

const inTitle = (view: string, command: string, group = 'navigation') => ({
  command: `handshake.${command}`,
  when: `view == handshake.${view}`,
  group,
});

/** The menus that an action is in. One that removes something stands apart. */
const groupsOf = (action: object) => [
  'removes' in action ? 'z_removal' : 'row',
  ...('icon' in action ? ['inline'] : []),
];

export const CONTRIBUTIONS: Contributions = {
  commands: [
    { command: 'handshake.setUp', title: 'Set Up This Project', when: 'handshake.project == new' },
    { command: 'handshake.addTask', title: 'Add Task…', icon: '$(add)', when: HAS_HANDSHAKE },
    {
      command: 'handshake.openHandshake',
      title: 'Open the Handshake File',
      icon: '$(go-to-file)',
      when: HAS_HANDSHAKE,
    },
    { command: 'handshake.showView', title: 'Show the View', when: HAS_FOLDER },
    ...ROW_ACTION_NAMES.map((name) => {
      const { title, icon }: { title: string; icon?: string } = ROW_ACTIONS[name];
      return { command: rowCommand(name), title, icon, when: 'false' };
    }),
  ],
  other: {
    viewsContainers: { activitybar: [{ id: 'handshake', title: 'Handshake', icon: 'media/view.svg' }] },
    views: {
      handshake: [
        { ...tree('start', 'Get Started', 2), when: 'handshake.project != ready' },
        tree('work', 'Work', 14),
        { ...tree('review', 'To Review', 4), when: 'handshake.has.review' },
        tree('tasks', 'Tasks', 5),
        tree('memory', 'Memory', 6),
      ],
    },
    viewsWelcome: [
      welcome(
        'none',
        'Open a project to give your AI assistants one shared, current context.',
        '[Open Folder](command:vscode.openFolder)',
      ),
      welcome('unreadable', 'Handshake cannot read this project.', '[Show Log](command:handshake.showLog)'),
      welcome(
        'new',
        'Handshake tells each AI assistant where the work stands, so that you need not explain it again.',
        '[Set Up Handshake](command:handshake.setUp)',
        'This writes a short HANDSHAKE.md, from the notes that the project has or from its README, adds hooks to the settings of the assistants that it finds, and reads their recent sessions in this project. Nothing leaves this machine.',
      ),
      { view: 'handshake.tasks', contents: '[Add a Task](command:handshake.addTask)' },
      {
        view: 'handshake.memory',
        contents:
          'Lessons and your own corrections collect here as you work. You can also [add a rule](command:handshake.ruleAdd).',
      },
    ],
    menus: {
      'view/title': [
        inTitle('tasks', 'addTask', 'navigation@1'),
        inTitle('tasks', 'openHandshake', 'navigation@2'),
        ...['brief', 'check', 'refresh', 'compress'].map((command) => inTitle('tasks', command, 'more')),
        inTitle('work', 'recall', 'navigation@1'),
        { ...inTitle('work', 'pause', 'navigation@2'), when: 'view == handshake.work && !handshake.paused' },
        { ...inTitle('work', 'unpause', 'navigation@2'), when: 'view == handshake.work && handshake.paused' },
        ...['handover', 'told'].map((command) => inTitle('work', command, '1_work')),
        ...['connect', 'disconnect', 'doctor'].map((command) => inTitle('work', command, '2_assistants')),
        inTitle('memory', 'ruleAdd', 'navigation@1'),
        ...['forget', 'memoryExport', 'memoryImport', 'uninstall'].map((command) => inTitle('memory', command, 'more')),
      ],
      'view/item/context': ROW_ACTION_NAMES.flatMap((name, index) =>
        groupsOf(ROW_ACTIONS[name]).map((group) => ({
          command: rowCommand(name),
          when: `view =~ /^handshake\\./ && viewItem =~ /\\b${name}\\b/`,
          group: `${group}@${index}`,
        })),
      ),
    },
  },
};
