import { GUARD_ACTIONS } from '../../core/rules/guard';
import { splitWords } from '../../core/text/quoting';
import { parseArguments } from '../arguments';
import { defineOperation, type Operation, type Param } from '../operation';
import { renderAdded, renderRules } from './render';

const edit = () => import('./edit');

const ID = {
  type: 'string',
  positional: true,
  rest: true,
  required: true,
  description: 'Its id from `rule list`, or its whole text.',
} as const satisfies Param;

// None of these is a tool: a model must not make, lift or remove a rule.
const add = defineOperation({
  name: 'rule add',
  summary: 'Add a rule for every assistant. One that names a path or a command gets a guard.',
  params: {
    text: { type: 'string', positional: true, rest: true, required: true, description: 'The rule, in your own words.' },
    edit: { type: 'strings', value: 'GLOB', description: "Guard these paths, from the project's root." },
    run: { type: 'strings', value: 'COMMAND', description: 'Guard this command, such as "git push".' },
    action: {
      type: 'string',
      choices: GUARD_ACTIONS,
      description: 'What the guard does. Default: as the words say, else deny.',
    },
    personal: { type: 'boolean', description: 'Keep it out of git, for you alone.' },
  },
  effect: 'write',
  palette: 'Add Rule…',
  run: async (input, context) => (await edit()).addRule(input, context),
  render: renderAdded,
});

const inChat = {
  command: 'rule',
  description: 'List the rules; or add TEXT, remove ID or allow ID',
  title: 'List Rules',
  input: () => ({}),
  redirect(text: string) {
    const [, verb = 'add', rest = ''] = /^(?:(add|remove|allow|list)(?:\s+|$))?([^]*)/i.exec(text) ?? [];
    if (text === '' || verb.toLowerCase() === 'list') return undefined;
    return verb.toLowerCase() === 'add' ? typedRule(rest) : { name: `rule ${verb.toLowerCase()}`, input: { id: rest } };
  },
};

const list = defineOperation({
  name: 'rule list',
  summary: 'List the rules, their guards, where those hold and how often each has fired.',
  params: {},
  effect: 'read',
  chat: [inChat],
  run: async (_, context) => (await import('./list')).listRules(context),
  render: renderRules,
});

const remove = defineOperation({
  name: 'rule remove',
  summary: 'Remove a rule and its guard.',
  params: { id: ID },
  effect: 'write',
  run: async (input, context) => (await edit()).removeRule(input, context),
  render: ({ rule }, format) => `Removed${rule.guard ? ', with its guard' : ''}: ${format.text(rule.text)}`,
});

const allow = defineOperation({
  name: 'rule allow',
  summary: "Let one call through a rule's guard, within the next 30 minutes.",
  params: { id: ID },
  effect: 'write',
  run: async (input, context) => (await edit()).allowRule(input, context),
  render: ({ rule }, format) => `Allowed once, within 30 minutes, against: ${format.text(rule.text)}`,
});

export const RULE_OPERATIONS: readonly Operation[] = [add, list, remove, allow];

/** In chat a rule needs no quotes, and may hold flags of its own: only the command's flags end it. */
function typedRule(typed: string) {
  const start = typed.search(/(?:^|\s)--(?:edit|run|action|personal)(?:[\s=]|$)/);
  const { input } = parseArguments(['rule', 'add', ...(start < 0 ? [] : splitWords(typed.slice(start)))], [add]);
  const text = typed
    .slice(0, start < 0 ? undefined : start)
    .trim()
    .replace(/^["“]([^"“”]*)["”]$/, '$1');
  return { name: add.name, input: { ...input, text: text || input.text } };
}
