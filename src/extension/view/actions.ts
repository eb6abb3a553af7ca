/** The buttons that a row can have, in the order in which they stand. A row says what each does for it. */
export const ROW_ACTIONS = {
  start: { title: 'Start', icon: 'debug-continue' },
  park: { title: 'Park', icon: 'debug-pause' },
  accept: { title: 'Accept', icon: 'check' },
  fix: { title: 'Fix', icon: 'check' },
  dismiss: { title: 'Dismiss', icon: 'close' },
  remove: { title: 'Remove Rule', icon: 'trash' },
  connect: { title: 'Connect', icon: 'plug' },
  disconnect: { title: 'Disconnect', icon: 'debug-disconnect' },
} as const;

export type RowAction = keyof typeof ROW_ACTIONS;

export const ROW_ACTION_NAMES = Object.keys(ROW_ACTIONS) as RowAction[];

export function rowCommand(action: RowAction | 'click' | 'toggle'): string {
  return `handshake.row.${action}`;
}
