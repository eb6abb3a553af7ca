import { loadBundle } from '../io/bundles';
import { after, readChunk } from '../io/stdin';

if (typeof process.getBuiltinModule !== 'function') {
  console.error(`Node.js ${process.versions.node} is too old for Handshake.\nInstall 20.19, or 22.3 or later.`);
  process.exit(1);
}

interface Host {
  main: (args: string[], dist: string, input?: ReturnType<typeof readChunk>) => Promise<void>;
}

/** Milliseconds. An event that takes longer to come is waited for by the hook itself. */
const PEEKING = 200;

const args = process.argv.slice(2);
if (args[0] === 'hook' && args.length === (args[2] === '--user' ? 3 : 2) && !args[1]?.startsWith('-')) {
  // Hooks run on every prompt, so they skip the main bundle, and load only the code that their kind of event has needed.
  process.env.UV_THREADPOOL_SIZE ??= '1';
  const input = readChunk();
  void Promise.race([input.catch(() => ''), after(PEEKING)]).then(async (start) => {
    const text = String(start);
    const event = /"hook_event_name": ?"([A-Za-z]{1,24})"/.exec(text)?.[1];
    const { main } = loadBundle(__dirname, /"(?:transformedP|p)rompt":/.test(text) ? 'prompt' : 'hook', event) as Host;
    await main(args.slice(1), __dirname, input);
    // The answer has been written, and Node's orderly shutdown would only keep the assistant waiting.
    process.exit();
  });
} else {
  const use = args.find((word) => ['boot', 'note', 'close', 'status', 'check', 'why', 'recall'].includes(word));
  void (loadBundle(__dirname, 'main', use) as Host).main(args, __dirname);
}
