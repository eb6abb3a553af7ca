import { loadBundle } from '../io/bundles';

if (typeof process.getBuiltinModule !== 'function') {
  console.error(`Node.js ${process.versions.node} is too old for Handshake.\nInstall 20.19, or 22.3 or later.`);
  process.exit(1);
}

// Hooks run on every prompt, so they skip the main bundle and its table of commands.
const args = process.argv.slice(2);
const isHook = args[0] === 'hook' && args.length === (args[2] === '--user' ? 3 : 2) && !args[1]?.startsWith('-');
const use = args.find((word) => ['boot', 'note', 'close', 'status', 'check', 'why', 'recall'].includes(word));
const { main } = loadBundle(__dirname, isHook ? 'hook' : 'main', use) as {
  main: (args: string[], dist: string) => Promise<void>;
};
// A hook has written its answer by then, and Node's orderly shutdown would only keep the assistant waiting.
if (isHook) void main(args.slice(1), __dirname).then(() => process.exit());
else void main(args, __dirname);
