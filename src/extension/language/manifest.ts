import type { Contributions } from '../contributions';

const injectTo = ['text.html.markdown'];

export const CONTRIBUTIONS: Contributions = {
  // Activation only adds a listener; the server starts when a file that it checks is opened.
  activationEvents: ['onLanguage:markdown'],
  settings: {
    'handshake.check.enabled': {
      type: 'boolean',
      default: true,
      description: 'Check handshakes, Convention Instances and context files such as AGENTS.md as you type.',
    },
    'handshake.check.tokenLens': {
      type: 'boolean',
      default: true,
      description: "Show each section's token cost above its heading.",
    },
  },
  other: {
    grammars: [
      { scopeName: 'markdown.handshake', path: './syntaxes/handshake.tmLanguage.json', injectTo },
      { scopeName: 'markdown.handshake.frontmatter', path: './syntaxes/frontmatter.tmLanguage.json', injectTo },
    ],
    yamlValidation: [{ fileMatch: '**/.handshake/config.yaml', url: './schemas/config.schema.json' }],
  },
};
