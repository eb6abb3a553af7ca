import type { Contributions } from '../contributions';
import { paletteEntries } from './entries';

export const CONTRIBUTIONS: Contributions = {
  commands: paletteEntries().map(({ id, title }) => ({ command: id, title })),
};
