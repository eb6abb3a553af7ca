import type { Host } from '../host';

export function activate(_host: Host): void {
  return undefined;
}
