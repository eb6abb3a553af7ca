import type { Host } from '../host';
import { SAY_COMMAND } from './manifest';

export function activate(host: Host): void {
  host.command(SAY_COMMAND, async (text, guard) => (await import('./buttons')).say(text, guard));
}
