import { resolve } from 'node:path';
import { HandshakeError } from '../core/errors';
import { DEFAULT_PORT } from '../core/modemx/model';
import { MINUTE } from '../core/text/words';
import { chosenPort, HOST, statePath } from '../io/modemx/address';
import { openProject } from '../io/project';
import type { Context } from '../operations/operation';
import { Service } from './service';

export interface ServeInput {
  readonly port?: number;
  readonly state?: string;
  readonly strict?: boolean;
  /** In minutes. */
  readonly idle?: number;
}

/** `handshake modemx serve`. Its one line of output tells whoever started it that it is ready. */
export async function run(
  { port, state, strict = false, idle = Infinity }: ServeInput,
  context: Context,
): Promise<void> {
  if (idle <= 0)
    throw new HandshakeError('usage', {
      problem: '--idle must be above 0.',
      remedy: 'Leave it out to run until stopped.',
    });
  const options = {
    root: (await openProject(context.cwd, context)).root,
    port: chosenPort(context, port) ?? DEFAULT_PORT,
    state: statePath(context, state && resolve(context.cwd, state)),
    strict,
    idle: idle * MINUTE,
  };
  // A client that started the service stops reading its output.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  const service = new Service(options, context);
  const listening = await service.start();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void service.stop());
  process.stdout.write(`MODEMX listens on http://${HOST}:${listening} for ${options.root}\n`);
}
