import * as z from 'zod/mini';

const described = <T extends z.ZodMiniType>(description: string, schema: T) =>
  z.optional(schema).check(z.describe(description));
const positive = z.number().check(z.positive());
const scalar = z.union([z.string(), z.number()]);
const level = z.enum(['low', 'medium', 'high']);
const limit = { hours: z.optional(positive), level: z.optional(level) };
const time = z.union([
  z.string().check(z.regex(/^(?:[01]?\d|2[0-3]):[0-5]\d$/, 'expected a time such as 04:30')),
  z.literal(false),
]);
const timeZone = z.string().check(z.refine(isTimeZone, 'expected a time zone such as America/New_York'));

const metric = z
  .looseObject({
    count: described('A glob; the metric is the number of files that match.', z.string()),
    file: described('A file in the project that holds the value.', z.string()),
    run: described('A command that prints the value. Needs `handshake trust`.', z.string()),
    url: described('A loopback URL that answers with the value. Needs `handshake trust`.', z.string()),
    path: described('Where the value is in JSON, YAML or TOML, as dotted keys.', z.string()),
    timeout: described('Seconds to wait for a command or URL.', positive),
  })
  .check(
    z.refine(
      ({ count, file, run, url }) => [count, file, run, url].filter((source) => source !== undefined).length === 1,
      'expected exactly one of count, file, run and url',
    ),
  );

const texts = z.union([z.string().check(z.minLength(1)), z.array(z.string().check(z.minLength(1)))]);
const guard = z
  .looseObject({
    rule: described("The rule's sentence, which the model is given as the reason.", z.string()),
    edit: described("Globs of the paths that it guards, from the project's root.", texts),
    run: described('The commands that it guards: a program, and any words that it must be given.', texts),
    except: described('Paths and commands that it does not apply to.', texts),
    existing: described('Limits `edit` to files that are there already.', z.boolean()),
    branch: described('Limits `run` to what would reach these git branches.', texts),
    action: described('Default: deny.', z.enum(['deny', 'ask', 'warn'])),
  })
  .check(z.refine(({ edit, run }) => edit !== undefined || run !== undefined, 'expected edit or run'));

export const configSchema = z.looseObject({
  version: described('The version of this format.', z.number()),
  timezone: described("The time zone of the schedule. Default: the machine's.", timeZone),
  history: described(
    'Where the date, metrics and summaries go. auto: into the file on the default branch and outside git, else local.',
    z.enum(['auto', 'file', 'local']),
  ),
  budget: described(
    'Size limits.',
    z.looseObject({
      tokens: described('The most that boot prints. Default: 1500, plus the handover.', z.int().check(z.minimum(50))),
      lines: described('The length near which close keeps the handshake. Default: 200.', z.int().check(z.minimum(20))),
    }),
  ),
  staleness: described(
    'When a file counts as stale, and how loudly that is said.',
    z.looseObject({
      crew: described('Crew handshakes. Default: 24 hours, medium.', z.looseObject(limit)),
      brief: described("The Captain's brief. Default: 12 hours, high.", z.looseObject(limit)),
      watched: described('Watched files. Default: 24 hours, low.', z.looseObject(limit)),
    }),
  ),
  watch: described(
    'Further files, such as logs, that should keep changing.',
    z.array(z.union([z.string(), z.looseObject({ path: z.string(), ...limit })])),
  ),
  metrics: described('Values shown in Current State, by name.', z.record(z.string(), metric)),
  schedule: described(
    'When the timed jobs run; false turns one off.',
    z.looseObject({ refresh: z.optional(time), staleness: z.optional(time), brief: z.optional(time) }),
  ),
  root: described(
    "Generated files to put in the project's root instead of local state.",
    z.looseObject({ brief: z.optional(z.boolean()), continuation: z.optional(z.boolean()) }),
  ),
  roster: described(
    'The crew, by callsign.',
    z.array(
      z.union([
        z.string(),
        z.looseObject({
          callsign: z.string(),
          name: z.optional(z.string()),
          role: z.optional(z.string()),
          registers: described('The registers it speaks, the preferred one first.', z.array(z.string())),
        }),
      ]),
    ),
  ),
  glossary: described(
    'Facts that claims and messages are checked against.',
    z.looseObject({
      constants: z.optional(z.record(z.string(), scalar)),
      ports: z.optional(z.record(z.string(), z.int().check(z.minimum(1), z.maximum(65535)))),
      terms: described(
        'Vocabulary. A docked assistant gets the terms up to its level.',
        z.record(z.string(), z.union([z.string(), z.looseObject({ meaning: z.string(), level: z.optional(z.int()) })])),
      ),
    }),
  ),
  guards: described('What is checked before an assistant edits a file or runs a command.', z.array(guard)),
  internal: described('Terms that must never appear in a customer handshake.', z.array(z.string())),
  check: described(
    'Settings of `handshake check` and the language server.',
    z.looseObject({
      severity: described('By diagnostic code.', z.record(z.string(), z.enum(['error', 'warning', 'info', 'off']))),
      ignore: described('Globs of files to leave out.', z.array(z.string())),
    }),
  ),
  crew: described(
    'Settings for several assistants at once.',
    z.looseObject({
      protect: described(
        "Ask before a git command discards another live session's uncommitted changes. Default: true.",
        z.boolean(),
      ),
    }),
  ),
  modemx: described(
    'Settings of verified messages.',
    z.looseObject({
      strict: described('Refuse a fact that nothing can confirm.', z.boolean()),
      tokens: described('Require a token for each callsign.', z.boolean()),
    }),
  ),
});

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}
