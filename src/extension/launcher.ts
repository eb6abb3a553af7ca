import { loadBundle } from '../io/bundles';

// Compiling the extension is most of its activation, and the editor keeps no code cache for it.
export const { activate } = loadBundle(__dirname, 'editor') as { activate: unknown };
