/** What can be done with a row, in the order of its menu. An action with an icon is also a button on the row. */
export const ROW_ACTIONS = {
  continue: { title: 'Continue In…', icon: '$(play)' },
  changes: { title: 'Open Changes', icon: '$(diff-multiple)' },
  openFile: { title: 'Open File', icon: '$(go-to-file)' },
  showTold: { title: 'What Was the Assistant Told?', icon: '$(eye)' },
  told: { title: 'What Was the Assistant Told?' },
  renameThread: { title: 'Rename…' },
  close: { title: 'Close Thread' },
  forget: { title: 'Forget…', removes: true },
  start: { title: 'Start', icon: '$(debug-continue)' },
  park: { title: 'Park', icon: '$(debug-pause)' },
  renameTask: { title: 'Rename…' },
  deleteTask: { title: 'Delete Task', removes: true },
  accept: { title: 'Accept', icon: '$(check)' },
  acceptPersonal: { title: 'Accept for Me Only' },
  fix: { title: 'Fix', icon: '$(check)' },
  dismiss: { title: 'Dismiss', icon: '$(close)' },
  guard: { title: 'Guard This Rule', icon: '$(shield)' },
  allow: { title: 'Allow Once' },
  remove: { title: 'Remove Rule', removes: true },
  pin: { title: 'Pin: Tell at Every Start', icon: '$(pin)' },
  makeRule: { title: 'Make It a Rule', icon: '$(law)' },
  drop: { title: 'Drop: Never Tell Again', icon: '$(close)' },
  connect: { title: 'Connect', icon: '$(plug)' },
  disconnect: { title: 'Disconnect' },
} as const;

export type RowAction = keyof typeof ROW_ACTIONS;

export const ROW_ACTION_NAMES = Object.keys(ROW_ACTIONS) as RowAction[];

export function rowCommand(action: RowAction | 'click' | 'toggle'): string {
  return `handshake.row.${action}`;
}
