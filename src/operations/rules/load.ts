import { loadPart } from '../../io/bundles';
import type { Context } from '../operation';
import type * as Bundle from './bundle';

/** The work on rules that needs a parser. The hooks load it only when a rule has changed or is being accepted. */
export function loadRules({ dist }: Context): typeof Bundle {
  return loadPart(dist, 'steps', 'rules') as typeof Bundle;
}
