import { HandshakeError } from '../../core/errors';
import type { Created } from '../cycle/new';
import type { Context } from '../operation';

export function newCustomer(_input: { name?: string }, _context: Context): Promise<Created> {
  throw new HandshakeError('usage', {
    problem: 'Customer handshakes are not available yet.',
    remedy: 'Use `new crew`.',
  });
}
