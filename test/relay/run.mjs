// The relay: real command-line clients work in one project, with only the model scripted.
// `npm run relay [-- NAME…]` runs the files in scenarios/. Each exports `async (world, check) => …` as its default.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { basename, join } from 'node:path';
import { installClients } from './clients.mjs';
import { inWorld } from './world.mjs';

const INSIDE = '--inside';

if (process.argv[2] === INSIDE) process.exitCode = await inside(process.argv[3], process.argv.slice(4));
else process.exitCode = outside(process.argv.slice(2));

/** Installs the clients while there is a network, then starts this script again where there is none. */
function outside(names) {
  try {
    if (process.platform !== 'linux') throw new Error('The relay needs Linux, for its network namespace.');
    const scenarios = chosen(names);
    const modules = installClients();
    // With a process namespace too, nothing that a client leaves behind outlives the run.
    const namespaces = [
      ...(process.getuid() === 0 ? [] : ['--map-root-user']),
      '--net',
      '--pid',
      '--fork',
      '--kill-child',
    ];
    const isolated = (...command) => ['--mount-proc', ...namespaces, ...command];
    const probe = spawnSync('unshare', isolated('true'), { encoding: 'utf8' });
    if (probe.status !== 0) throw new Error(`Cannot make a network namespace: ${probe.error?.message ?? probe.stderr}`);
    const command = isolated(process.execPath, import.meta.filename, INSIDE, modules, ...scenarios);
    return spawnSync('unshare', command, { stdio: 'inherit' }).status ?? 1;
  } catch (error) {
    console.log(`${error.message}\n0 passed, 1 failed`);
    return 1;
  }
}

function chosen(names) {
  const all = readdirSync(join(import.meta.dirname, 'scenarios')).map((file) => basename(file, '.mjs'));
  const unknown = names.find((name) => !all.includes(name));
  if (unknown) throw new Error(`There is no scenario "${unknown}". Use one of ${all.join(', ')}.`);
  return names.length > 0 ? names : all;
}

async function inside(modules, scenarios) {
  const tally = { passed: 0, failed: 0 };
  const check = async (name, test) => {
    try {
      await test();
      tally.passed++;
      console.log(`ok      ${name}`);
    } catch (error) {
      tally.failed++;
      console.log(`FAILED  ${name}\n${String(error.message).replace(/^/gm, '        ')}`);
    }
  };
  await check('the only network is loopback', () => {
    const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;
    spawnSync('ip', ['link', 'set', 'lo', 'up'], { stdio: 'inherit', env: { PATH } });
    const names = Object.keys(networkInterfaces()).join();
    if (names !== 'lo') throw new Error(`The interfaces that are up: ${names || 'none'}.`);
  });
  for (const name of tally.failed === 0 ? scenarios : []) {
    console.log(`-- ${name}`);
    const play = async (world) => (await import(`./scenarios/${name}.mjs`)).default(world, check);
    await inWorld(modules, play).catch((error) => check('the scenario runs', () => Promise.reject(error)));
  }
  console.log(`${tally.passed} passed, ${tally.failed} failed`);
  return tally.failed === 0 ? 0 : 1;
}
