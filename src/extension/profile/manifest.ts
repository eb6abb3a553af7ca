import type { Contributions } from '../contributions';

/** Behind the buttons in chat. It is left out of the manifest, so the palette does not list it. */
export const SAY_COMMAND = 'handshake.say';

export const CONTRIBUTIONS: Contributions = {};
