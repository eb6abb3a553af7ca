// Loaded before a hook, so that no time passes between two events however slow the machine is.
const now = Number(process.env.STOPPED_AT);
globalThis.Date = class extends Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [now]));
  }
};
