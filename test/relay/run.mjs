// The relay: one task passes through the four real command-line clients, with only the model scripted.
import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { installClients } from './clients.mjs';
import { relay } from './relay.mjs';

const INSIDE = '--inside';

if (process.argv[2] === INSIDE) process.exitCode = await inside(process.argv[3]);
else process.exitCode = outside();

/** Installs the clients while there is a network, then starts this script again where there is none. */
function outside() {
  try {
    if (process.platform !== 'linux') throw new Error('The relay needs Linux, for its network namespace.');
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
    const command = isolated(process.execPath, import.meta.filename, INSIDE, modules);
    return spawnSync('unshare', command, { stdio: 'inherit' }).status ?? 1;
  } catch (error) {
    console.log(`${error.message}\n0 passed, 1 failed`);
    return 1;
  }
}

async function inside(modules) {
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
  if (tally.failed === 0)
    await relay(modules, check).catch((error) => check('the relay runs', () => Promise.reject(error)));
  console.log(`${tally.passed} passed, ${tally.failed} failed`);
  return tally.failed === 0 ? 0 : 1;
}
