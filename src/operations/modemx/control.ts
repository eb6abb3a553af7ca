import { notOnRoster } from '../../core/modemx/identity';
import type { StatusReply } from '../../core/modemx/model';
import { findMember } from '../../core/modemx/roster';
import { findClient, refusalError } from '../../io/modemx/client';
import { issueToken, readToken } from '../../io/modemx/tokens';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { LiveFacts } from './facts';
import { unreadCounts } from './waiting';

export type ServiceStatus =
  | { readonly running: false; readonly project: string; readonly messages: number }
  | ({
      readonly running: true;
      readonly project: string;
      readonly port: number;
      readonly pid: number;
      readonly state: string;
    } & StatusReply);

export async function status(input: { port?: number }, context: Context): Promise<ServiceStatus> {
  const project = await projectOf(context);
  const client = await findClient(project, input);
  if (!client) return { running: false, project: project.root, messages: unreadCounts(project).messages };
  const { port, pid, state } = client.service;
  const reply = await client.status().finally(() => client.close());
  return { running: true, project: project.root, port, pid, state, ...reply };
}

export async function stop(input: { port?: number }, context: Context): Promise<{ stopped: boolean; port?: number }> {
  const client = await findClient(await projectOf(context), input);
  await client?.stop().finally(() => client.close());
  return { stopped: client !== undefined, port: client?.service.port };
}

/** Whether anybody but the user is on the roster. */
export async function hasCrew(context: Context): Promise<boolean> {
  return (await new LiveFacts(context.cwd, context).current()).roster.length > 0;
}

export async function token(input: { callsign: string; renew?: boolean }, context: Context) {
  const project = await projectOf(context);
  const { roster, tokens } = await new LiveFacts(project.root, context).current();
  const callsign = findMember(roster, input.callsign)?.callsign;
  if (callsign === undefined) throw refusalError(notOnRoster(input.callsign, roster));
  if (!tokens)
    context.warn('The service asks for no token yet.\nSet `modemx: { tokens: true }` in .handshake/config.yaml.');
  const kept = input.renew ? undefined : readToken(project, callsign);
  return { callsign, token: kept ?? issueToken(project, callsign) };
}
