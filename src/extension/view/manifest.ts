import { type Contributions, HAS_FOLDER, HAS_HANDSHAKE } from '../contributions';
import { ROW_ACTION_NAMES, ROW_ACTIONS, rowCommand } from './actions';

const tree = (id: string, name: string, initialSize: number) => ({
  id: `handshake.${id}`,
  name,
  icon: 'media/view.svg',
  when: `handshake.has.${id}`,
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
    ...ROW_ACTION_NAMES.map((name) => ({ command: rowCommand(name), ...ROW_ACTIONS[name], when: 'false' })),
  ],
  other: {
    viewsContainers: { activitybar: [{ id: 'handshake', title: 'Handshake', icon: 'media/view.svg' }] },
    views: {
      handshake: [
        { ...tree('start', 'Get Started', 2), when: '!handshake.has.now && !handshake.has.tasks' },
        tree('now', 'Now', 7),
        tree('tasks', 'Tasks', 4),
        tree('review', 'To Review', 3),
        { ...tree('rules', 'Rules', 2), visibility: 'collapsed' },
        tree('crew', 'Crew', 3),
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
      welcome(
        'ready',
        'No work is recorded on this branch yet. Start a connected assistant, and its goal, plan and failing checks appear here.',
        '[Add a Task](command:handshake.addTask)',
        'You can also [connect assistants](command:handshake.connect) or [open the handshake](command:handshake.openHandshake).',
      ),
    ],
    menus: {
      'view/title': [
        inTitle('tasks', 'addTask', 'navigation@1'),
        inTitle('tasks', 'openHandshake', 'navigation@2'),
        { ...inTitle('now', 'addTask'), when: 'view == handshake.now && !handshake.has.tasks' },
        { ...inTitle('now', 'resume', 'navigation@1'), when: 'view == handshake.now && isWorkspaceTrusted' },
        inTitle('now', 'handover', 'navigation@2'),
        inTitle('rules', 'ruleAdd'),
        ...['brief', 'check', 'refresh', 'compress'].map((command) => inTitle('tasks', command, 'more')),
        ...['connect', 'disconnect', 'doctor'].map((command) => inTitle('crew', command, 'more')),
      ],
      'view/item/context': ROW_ACTION_NAMES.flatMap((name, index) =>
        ('icon' in ROW_ACTIONS[name] ? ['inline', 'row'] : ['row']).map((group) => ({
          command: rowCommand(name),
          when: `view =~ /^handshake\\./ && viewItem =~ /\\b${name}\\b/`,
          group: `${group}@${index}`,
        })),
      ),
    },
  },
};
