import { loadBundle } from '../../io/bundles';
import type { Context } from '../operation';
import type * as Steps from './steps';

export function loadCrewSteps({ dist }: Context): typeof Steps {
  return loadBundle(dist, 'crew') as typeof Steps;
}
