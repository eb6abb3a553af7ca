import { verifyReply } from '../../core/modemx/content';
import { TOOLS, type VerifyReply } from '../../core/modemx/model';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { LiveFacts } from './facts';

/** The service would ask the same facts engine, so none is started unless a port is named. */
export async function verify(input: { text: string; port?: number }, context: Context): Promise<VerifyReply> {
  if (input.port !== undefined) {
    const { withClient } = await import('./messages');
    return withClient(input, context, (client) => client.verify(input.text));
  }
  const facts = await new LiveFacts((await projectOf(context)).root, context).current();
  return verifyReply(await facts.judge(input.text), TOOLS);
}
