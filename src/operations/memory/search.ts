import { pagesOf } from '../../core/memory/pages';
import { INDEX_FORMAT, IndexFiles } from '../../io/memory/index-files';
import type { Store } from '../../io/record/log';
import { refresh, type View, viewFile } from '../../io/record/views';

const SEARCH: View = {
  name: 'search',
  version: INDEX_FORMAT,
  open(store) {
    const index = new IndexFiles(store, SEARCH.name);
    return {
      add: (session, { key }) => index.put(key, pagesOf(session)),
      save() {
        if (!store.preview) index.save();
      },
    };
  },
};

/** The index of all sessions, as it stands. */
export function sessionIndex(store: Store): IndexFiles {
  return new IndexFiles(store, SEARCH.name);
}

/** Adds what sessions have gained to the index, and rebuilds one that is damaged. False if some still wait. */
export async function indexSessions(store: Store, options?: Parameters<typeof refresh>[2]): Promise<boolean> {
  if (!sessionIndex(store).isWhole && !store.preview) viewFile(store, SEARCH.name, 'progress.json').remove();
  return refresh(store, SEARCH, options);
}
