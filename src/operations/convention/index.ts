import { defineOperation, type Operation } from '../operation';
import { renderAudit, renderMet, renderProjection, renderTalked } from './render';

const FILE_PARAM = {
  type: 'string',
  positional: true,
  description: 'Your Instance. Default: ~/.obi/handshake.md.',
} as const;

const STRICT_PARAM = {
  type: 'boolean',
  description: 'Count an answer that declares nothing, or a source without a date, as missing.',
} as const;

const project = defineOperation({
  name: 'convention project',
  summary: 'Print the part of an Instance that may leave, and say what stays.',
  params: {
    file: FILE_PARAM,
    for: { type: 'string', value: 'FILE', description: "The counterpart's Instance: give only what it asks for." },
  },
  effect: 'read',
  palette: 'Show Convention Projection: What You Would Share',
  run: async (input, context) => (await import('./offline')).projectFile(input, context),
  render: renderProjection,
});

const meet = defineOperation({
  name: 'convention meet',
  summary: 'Run the pre-conversation between two Instances, and show the outcome criterion by criterion.',
  params: {
    mine: {
      type: 'string',
      positional: true,
      required: true,
      description: "Your Instance. When only one file is given, it is the counterpart's, and yours is the default.",
    },
    theirs: { type: 'string', positional: true, description: "The counterpart's Instance." },
    offer: { type: 'string', value: 'AMOUNT', description: 'What the first is asked to commit to, such as "40 EUR".' },
    strict: STRICT_PARAM,
  },
  effect: 'write',
  chat: [
    {
      command: 'meet',
      description: 'Run two Convention Instances against each other: MINE THEIRS [40 EUR]',
      title: 'Meet a Convention Instance…',
      prompt: "Your Instance (optional), the counterpart's, and an offer if there is one: mine.md shop.md 40 EUR",
      input: meetInput,
    },
  ],
  run: async (input, context) => (await import('./offline')).meetFiles(input, context),
  render: renderMet,
  exitCode: ({ outcome }) => (outcome === 'close' ? 0 : 1),
});

const talk = defineOperation({
  name: 'convention talk',
  summary: 'Take your side of a live pre-conversation over MODEMX.',
  params: {
    file: FILE_PARAM,
    as: { type: 'string', required: true, value: 'NAME', description: 'Your name.' },
    with: { type: 'string', required: true, value: 'NAME', description: 'Their name.' },
    offer: { type: 'string', value: 'AMOUNT', description: 'Your price: "40 EUR".' },
    text: { type: 'string', description: 'Your proposal.' },
    move: {
      type: 'string',
      choices: ['yes', 'no', 'pause', 'second-opinion', 'assumptions'],
      description: 'Your reply.',
    },
    yes: { type: 'boolean', description: 'Agree to any offer that the mandate covers, without stopping to ask.' },
    strict: STRICT_PARAM,
    wait: { type: 'number', value: 'SECONDS', description: 'How long to wait for the other side. Default: 45.' },
  },
  effect: 'write',
  // A model cannot name the file, so it cannot bring an Instance with a higher mandate, or have another one read.
  tool: {
    name: 'convention',
    description: "AI Handshake Convention: meet another party's agent, within the user's mandate.",
    params: ['as', 'with', 'offer', 'text', 'move'],
    isUsable: async (context) => (await import('./load')).hasInstance(context),
  },
  run: async (input, context) => (await import('./talk')).talk(input, context),
  render: renderTalked,
  exitCode: ({ outcome = 'close' }) => (outcome === 'close' ? 0 : 1),
});

const prompt = defineOperation({
  name: 'convention prompt',
  summary: 'Write a starter prompt from an Instance, for use with any chatbot.',
  params: { file: FILE_PARAM },
  effect: 'read',
  palette: 'Show Convention Starter Prompt',
  run: async (input, context) => (await import('./offline')).promptFor(input, context),
  render: (result, format) => format.block(result.prompt, 'text'),
});

const audit = defineOperation({
  name: 'convention audit',
  summary: 'List the records of past runs, and check each against its digest.',
  params: {
    file: { type: 'string', positional: true, description: 'A saved transcript, to check against the record here.' },
  },
  effect: 'write',
  run: async (input, context) => (await import('./audit')).audit(input, context),
  render: renderAudit,
  exitCode: ({ records }) => (records.some(({ verdict }) => verdict === 'altered' || verdict === 'unreadable') ? 1 : 0),
});

export const CONVENTION_OPERATIONS: readonly Operation[] = [project, meet, talk, prompt, audit];

/** One or two files, quoted if they hold spaces; whatever follows is the offer. */
function meetInput(text: string) {
  const words = [...text.matchAll(/["“`]([^"”`]*)["”`]|(\S+)/g)].map((match) => match[1] ?? match[0]);
  const [mine, ...rest] = words.filter((word) => word !== '--strict').map((word) => word.replace(/^#file:/, ''));
  const theirs = /[\\/]|\.[a-z]+$/i.test(rest[0] ?? '') ? rest.shift() : undefined;
  const offer = rest.join(' ').replace(/^(?:-*offer|for)\b[=: ]*|["“”]/gi, '');
  return { mine, theirs, offer: offer || undefined, strict: words.includes('--strict') || undefined };
}
