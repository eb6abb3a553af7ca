import { HandshakeError } from '../../core/errors';
import type { Created } from '../cycle/new';
import type { Context } from '../operation';

export function newConvention(_input: { name?: string; role?: string }, _context: Context): Promise<Created> {
  throw new HandshakeError('usage', {
    problem: 'Convention Instances are not available yet.',
    remedy: 'Use `new crew`.',
  });
}
