/** What can be done with a row, in the order of its menu. An action with an icon is also a button on the row. */
export const ROW_ACTIONS = {
  start: { title: 'Start', icon: '$(debug-continue)' },
  park: { title: 'Park', icon: '$(debug-pause)' },
  accept: { title: 'Accept', icon: '$(check)' },
  acceptPersonal: { title: 'Accept for Me Only' },
  fix: { title: 'Fix', icon: '$(check)' },
  dismiss: { title: 'Dismiss', icon: '$(close)' },
  guard: { title: 'Guard This Rule', icon: '$(shield)' },
  allow: { title: 'Allow Once' },
  remove: { title: 'Remove Rule' },
  connect: { title: 'Connect', icon: '$(plug)' },
  disconnect: { title: 'Disconnect' },
} as const;

export type RowAction = keyof typeof ROW_ACTIONS;

export const ROW_ACTION_NAMES = Object.keys(ROW_ACTIONS) as RowAction[];

export function rowCommand(action: RowAction | 'click' | 'toggle'): string {
  return `handshake.row.${action}`;
}
