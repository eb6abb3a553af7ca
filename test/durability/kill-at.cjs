// Loaded into a real process: sends it SIGKILL just before its Nth change to the file system.
const fs = require('node:fs');

let left = Number(process.env.KILL_AT);
for (const name of [
  'mkdirSync',
  'writeFileSync',
  'renameSync',
  'fsyncSync',
  'fdatasyncSync',
  'unlinkSync',
  'rmSync',
  'rmdirSync',
]) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (--left === 0) {
      // Half of a write reaches the file, as when the machine stops in the middle of one.
      if (name === 'writeFileSync') original(args[0], args[1].slice(0, args[1].length >> 1));
      process.kill(process.pid, 'SIGKILL');
    }
    return original(...args);
  };
}
