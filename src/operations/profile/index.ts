import { PHRASE_NAMES } from '../../core/profile/dimensions';
import { defineOperation, type Operation, SESSION_PARAM } from '../operation';
import { renderShown, renderTold, renderWhy } from './render';

const commands = () => import('./commands');

// None of these is a tool: a model must not read the profile, nor change it.
const show = defineOperation({
  name: 'profile show',
  summary: 'Show your interaction profile, and what a model is told of it.',
  params: { session: SESSION_PARAM },
  effect: 'read',
  chat: [
    {
      command: 'profile',
      description: 'Show your profile; or add why, undo, reset, or set KEY VALUE',
      title: 'Show Profile',
      input: () => ({}),
    },
  ],
  run: async (input, context) => (await commands()).show(input, context),
  render: renderShown,
});

const setup = defineOperation({
  name: 'profile setup',
  summary: 'Answer three questions about how you like to work.',
  params: {
    answers: {
      type: 'string',
      positional: true,
      rest: true,
      description: 'Up to three letters, or "skip". Default: ask.',
    },
  },
  effect: 'write',
  chat: [
    {
      command: 'calibrate',
      description: 'Answer three questions about how you like to work',
      title: 'Calibrate Profile: Choose How Assistants Answer…',
      input: (text) => ({ answers: text || undefined }),
    },
  ],
  run: async (input, context) => (await commands()).setup(input, context),
  render: renderTold,
});

const set = defineOperation({
  name: 'profile set',
  summary: 'Set one value by hand. No inferred signal changes it afterwards.',
  params: {
    key: {
      type: 'string',
      positional: true,
      required: true,
      description: 'One of pacing, depth, errors, vocab, delegation, feedback, memory, special, directives.',
    },
    value: {
      type: 'string',
      positional: true,
      rest: true,
      description: 'Its value. For special, any text or "none"; for directives, "off" tells a model nothing.',
    },
  },
  effect: 'write',
  run: async (input, context) => (await commands()).set(input, context),
  render: renderTold,
});

const phrase = defineOperation({
  name: 'profile phrase',
  summary: 'Add your own words for one of the eight phrases, or remove them.',
  params: {
    words: { type: 'string', positional: true, required: true, description: 'What you would say, in quotes.' },
    meaning: {
      type: 'string',
      positional: true,
      rest: true,
      required: true,
      choices: [...PHRASE_NAMES, 'none'],
      description: 'What it stands for.',
    },
  },
  effect: 'write',
  run: async (input, context) => (await commands()).phrase(input, context),
  render: renderTold,
});

const hear = defineOperation({
  name: 'profile hear',
  summary: 'Take one message of yours, and print what it adjusted.',
  params: {
    text: { type: 'string', positional: true, rest: true, required: true, description: 'The message.' },
    session: SESSION_PARAM,
  },
  effect: 'write',
  run: async (input, context) => (await commands()).hearText(input, context),
  render: renderTold,
});

const why = defineOperation({
  name: 'profile why',
  summary: 'Say what changed the profile, with counts and dates.',
  params: { session: SESSION_PARAM },
  effect: 'read',
  palette: 'Explain Profile Changes',
  run: async (input, context) => (await commands()).why(input, context),
  render: renderWhy,
});

const undo = defineOperation({
  name: 'profile undo',
  summary: "Take back the last change to the profile, or to this session's style.",
  params: {
    change: { type: 'string', value: 'ID', description: 'That change only: `undo` in the JSON of `profile why`.' },
    session: SESSION_PARAM,
  },
  effect: 'write',
  palette: 'Undo Profile Change',
  run: async (input, context) => (await commands()).undoOne(input, context),
  render: renderTold,
});

const reset = defineOperation({
  name: 'profile reset',
  summary: 'Return to the default profile, and forget what was learnt.',
  params: {},
  effect: 'write',
  palette: 'Reset Profile to the Defaults',
  run: async (_input, context) => (await commands()).resetAll(context),
  render: renderTold,
});

const exportProfile = defineOperation({
  name: 'profile export',
  summary: 'Print the profile as JSON, or write it to a file that git does not see.',
  params: { file: { type: 'string', positional: true, description: 'Where to write it. Default: print it.' } },
  effect: 'read',
  run: async (input, context) => (await import('./transfer')).exportProfile(input, context),
  render: (exported, format, { file }) =>
    file === undefined ? format.block(JSON.stringify(exported, undefined, 2), 'json') : `Wrote ${format.text(file)}.`,
});

const importProfile = defineOperation({
  name: 'profile import',
  summary: 'Replace the profile with an exported one.',
  params: { file: { type: 'string', positional: true, required: true, description: 'The exported profile.' } },
  effect: 'write',
  run: async (input, context) => (await import('./transfer')).importProfile(input, context),
  render: renderTold,
});

export const PROFILE_OPERATIONS: readonly Operation[] = [
  show,
  setup,
  set,
  phrase,
  hear,
  why,
  undo,
  reset,
  exportProfile,
  importProfile,
];
