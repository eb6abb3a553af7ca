import { loadPart } from '../../io/bundles';
import type { Context } from '../operation';
import type * as Steps from './steps';

export function loadCrewSteps({ dist }: Context): typeof Steps {
  return loadPart(dist, 'steps', 'crew') as typeof Steps;
}
