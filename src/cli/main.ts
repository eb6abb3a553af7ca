import { resolve } from 'node:path';
import { isatty } from 'node:tty';
import { version } from '../../package.json';
import { errorCode, explain } from '../core/errors';
import { processEnvironment } from '../io/environment';
import { parseArguments } from '../operations/arguments';
import { PLAIN } from '../operations/format';
import { checkInput, perform } from '../operations/input';
import type { Context } from '../operations/operation';
import { OPERATIONS } from '../operations/registry';
import { commandHelp, family, familyHelp, overview, unknownCommand } from './help';
import { type ProgramModule, PROGRAMS } from './programs';

export async function main(args: string[], dist: string): Promise<void> {
  try {
    process.exitCode = await run(args, dist);
  } catch (error) {
    const failure = explain(error);
    process.stderr.write(`${failure.message}\n`);
    if (process.env.HANDSHAKE_DEBUG) console.error(error);
    process.exitCode = failure.exitCode;
  }
}

async function run(args: string[], dist: string): Promise<number | undefined> {
  const commands = [...OPERATIONS, ...PROGRAMS];
  const call = parseArguments(args[0] === 'help' ? [...args.slice(1), '--help'] : args, commands);
  const { command, words } = call;
  if (call.version) return print(version);
  if (!command) {
    if (words.length === 0) return print(overview(commands));
    const members = family(words[0], commands);
    if (call.help && members.length > 0) return print(familyHelp(members));
    throw unknownCommand(words, commands);
  }
  if (call.help) {
    const members = family(command.name, commands);
    return print([commandHelp(command), ...(members.length > 0 ? [familyHelp(members)] : [])].join('\n\n'));
  }

  const putOff: (() => Promise<void>)[] = [];
  const context: Context = {
    ...processEnvironment(),
    cwd: resolve(call.directory ?? '.'),
    actor: actor(process.env),
    dist,
    warn: (message) => void process.stderr.write(`${PLAIN.block(message)}\n`),
    launch: async (...call) => (await import('../io/programs')).runOnTerminal(...call),
    progress: isatty(2) ? (line) => void process.stderr.write(`\r\x1b[K${line}`) : undefined,
    ask:
      isatty(0) && isatty(2) ? async (question, choices) => (await import('./ask')).ask(question, choices) : undefined,
  };
  if ('load' in command) {
    await (command.load(dist) as ProgramModule).run(checkInput(command, call.input), context);
    return undefined;
  }
  const { input, result } = await perform(command, call.input, { ...context, onceShown: (work) => putOff.push(work) });
  const text = call.json ? JSON.stringify(result, undefined, 2) : command.render(result, PLAIN, input);
  if (await show(text)) for (const work of putOff) await work();
  return command.exitCode?.(result, input) ?? 0;
}

/** An assistant that runs the command line leaves its sign in the environment. */
function actor(env: NodeJS.ProcessEnv): string {
  const signs = {
    copilot: env.COPILOT_CLI,
    gemini: env.GEMINI_CLI,
    codex: env.CODEX_THREAD_ID ?? env.CODEX_SANDBOX,
    cursor: env.CURSOR_AGENT,
    opencode: env.OPENCODE,
    claude: env.CLAUDECODE,
  };
  return env.HANDSHAKE_ACTOR ?? Object.entries(signs).find(([, sign]) => sign)?.[0] ?? 'user';
}

async function print(text: string): Promise<0> {
  await show(text);
  return 0;
}

/** False when the reader has left, as `head` does. */
function show(text: string): Promise<boolean> {
  if (text === '') return Promise.resolve(true);
  return new Promise((resolve, reject) => {
    const written = (error?: Error | null) =>
      error && errorCode(error) !== 'EPIPE' ? reject(explain(error, 'standard output')) : resolve(!error);
    process.stdout.on('error', written).write(`${text}\n`, written);
  });
}
