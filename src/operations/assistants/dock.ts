import { glossaryOf, type Reach, writeDock } from '../../core/assistants/dock';
import { type Agent, AGENT_TITLES, agentNamed, connectableFor } from '../../core/assistants/names';
import { serversIn } from '../../core/assistants/settings';
import { readKnown } from '../../core/claims/known';
import { isRecord } from '../../core/data';
import { explain, HandshakeError } from '../../core/errors';
import { survey } from '../../core/project/survey';
import { shortHash } from '../../core/text/hash';
import { countTokens } from '../../core/text/tokens';
import { flatten, shorten } from '../../core/text/words';
import { readProjectFile } from '../../io/files';
import { loadDocument, type Project } from '../../io/project';
import { stateFile } from '../../io/store/state';
import { topLevel } from '../../io/top-level';
import type { Context } from '../operation';
import { sessionStyle } from '../profile/style';
import { cleanText } from '../project/note-text';
import { projectOf } from '../project/open';
import { newSessionId } from '../project/session-id';
import { wiredAssistants, wiresOf } from './presence';

export interface Docked {
  readonly provider: string;
  readonly level: number;
  /** The level at which the glossary is whole. */
  readonly highestLevel: number;
  readonly role: string | null;
  readonly reach: Reach;
  readonly text: string;
  readonly tokens: number;
}

const WEB_CHATS: Readonly<Record<string, string>> = {
  chatgpt: 'ChatGPT',
  openai: 'ChatGPT',
  grok: 'Grok',
  deepseek: 'DeepSeek',
  perplexity: 'Perplexity',
  'claude.ai': 'Claude',
  'claude-web': 'Claude',
  'gemini-web': 'Gemini',
  mistral: 'Mistral',
};

/** The dock handshake, made anew on each call. Only the level and the role are remembered, in the home folder. */
export async function dock(
  input: { provider: string; level?: number; role?: string },
  context: Context,
): Promise<Docked> {
  if (input.level !== undefined && !(Number.isInteger(input.level) && input.level >= 1)) {
    throw new HandshakeError('usage', {
      problem: `There is no level ${input.level}.`,
      remedy: 'Give a whole number from 1 up.',
    });
  }
  const project = await projectOf(context, true);
  const name = shorten(cleanText(input.provider, context), 60);
  const agent = agentNamed(name);
  const provider = agent ?? name.toLowerCase();
  const asked = { level: input.level, role: input.role?.trim() ? cleanText(input.role, context) : undefined };
  const { level, role } = standing(project, provider, asked, context);

  const document = loadDocument(project, project.file)?.document;
  const known = readKnown(project.config, document && { path: project.file, document });
  const isConnected = agent !== undefined && wiredAssistants(project).includes(agent);
  const reach = isConnected ? 'connected' : connectableFor(name) ? 'shell' : 'chat';
  const text = writeDock({
    now: context.now(),
    provider,
    reach,
    level,
    role,
    document,
    known,
    file: project.file,
    title: agent ? AGENT_TITLES[agent] : ((Object.hasOwn(WEB_CHATS, provider) ? WEB_CHATS[provider] : name) ?? name),
    survey: survey(topLevel(project.root)),
    servers: agent ? serversOf(project, agent, context) : [],
    directives: sessionStyle(context, newSessionId()).directives,
  });
  const highestLevel = glossaryOf(known).reduce((most, entry) => Math.max(most, entry.level), 1);
  return { provider, level, highestLevel, role: role ?? null, reach, text, tokens: countTokens(text) };
}

/** The level and role that were asked for, else those that this provider last had in this project. */
function standing(project: Project, provider: string, asked: { level?: number; role?: string }, context: Context) {
  const docks = stateFile(context.home, 'docks');
  const key = `${shortHash(project.root)} ${provider}`;
  const found = docks.read()[key];
  const kept = isRecord(found) ? found : {};
  const level = asked.level ?? (typeof kept.level === 'number' ? kept.level : 1);
  const role = asked.role ?? (typeof kept.role === 'string' ? kept.role : undefined);
  try {
    if (asked.level ?? asked.role) docks.update({ [key]: { ...kept, level, role } });
  } catch (error) {
    context.warn(explain(error).message);
  }
  return { level, role };
}

function serversOf(project: Project, agent: Agent, context: Context): string[] {
  const files = wiresOf(agent).flatMap(({ kind, path }) => (kind === 'hooks' || kind === 'plugin' ? [] : [path]));
  const names = files.flatMap((path) => {
    try {
      return serversIn(readProjectFile(project.root, path)?.text ?? '', path);
    } catch (error) {
      context.warn(explain(error).problem);
      return [];
    }
  });
  return [...new Set(names.map(flatten))];
}
