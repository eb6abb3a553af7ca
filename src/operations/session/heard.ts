import type { Capture } from '../../io/captures';
import type { Location } from '../../io/location';
import { stateFile } from '../../io/store/state';
import type { Context } from '../operation';

/** Hears for rules what the user said by no prompt hook: queued messages, refusals, and sessions read from disk. */
export async function hearCaptured(location: Location, captures: readonly Capture[], context: Context): Promise<void> {
  for (const { session, unheard = [] } of captures.filter((capture) => capture.unheard)) {
    const { hearRules } = await import('../rules/hear');
    for (const message of unheard) await hearRules({ ...message, session }, location, context);
    await stateFile(location, 'captures', session).change((stored: Partial<Capture>) => {
      const left = stored.unheard?.filter(({ at }) => !unheard.some((heard) => heard.at === at));
      stored.unheard = left?.length ? left : undefined;
    });
  }
}
