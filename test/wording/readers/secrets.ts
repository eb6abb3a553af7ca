import { findPrivateHosts } from '../../../src/core/text/hosts';
import { findSecrets } from '../../../src/core/text/secrets';

const filled = (text) =>
  text.replaceAll('§', 'Zx81Qm42Lp07Vt63Kd59Rw4B').replaceAll('¤', '9f3c71be04da5826c1e7b03f6a48d925');

export const hidden = (text) => findSecrets(filled(text)).length > 0;
export const kind = (text) => findSecrets(filled(text))[0]?.kind;
export const value = (text) => findSecrets(text).map(({ span }) => text.slice(span.start, span.end));
export const privateHost = (text) => findPrivateHosts(text).length > 0;
