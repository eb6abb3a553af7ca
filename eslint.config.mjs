import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const HOSTS = 'extension|server|cli|agents|service|webview';

/** Forbids imports that match any of the patterns. Imports point one way: hosts, operations, io, core. */
const forbid = (files, patterns, ignores = []) => ({
  files,
  ignores,
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: Object.entries(patterns).map(([regex, message]) => ({ regex, message })) },
    ],
  },
});

const editor = { '^vscode$': 'Only src/extension may use the editor.' };
const pure = {
  ...editor,
  '^node:(?!path$|crypto$)': 'Core does no I/O.',
  [`^(\\.\\./)+(io|operations|${HOSTS})(/|$)`]: 'Core imports only core.',
};
const above = (folders) => ({
  [`^(\\.\\./)+(${folders})(/|$)`]:
    'Inside core: text, then document, then facts, then the rest; nothing imports profile.',
});

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results', 'examples', 'test/**/fixtures'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], rules: { 'no-undef': 'off' } },
  { files: ['{test,scripts,bench}/**/*.ts'], extends: [ts.configs.recommended] },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': 'off',
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  forbid(['src/**'], editor, ['src/extension/**']),
  forbid(['src/operations/**'], { ...editor, [`^(\\.\\./){2,}(${HOSTS})(/|$)`]: 'Operations know no host.' }),
  forbid(['src/io/**'], { ...editor, [`^(\\.\\./)+(operations|${HOSTS})(/|$)`]: 'I/O knows no operation or host.' }),
  forbid(['src/core/**'], { ...pure, ...above('profile') }),
  forbid(['src/core/profile/**'], pure),
  forbid(['src/core/facts/**'], { ...pure, ...above('profile|handshake|convention|modemx|check') }),
  forbid(['src/core/document/**'], {
    ...pure,
    ...above('profile|handshake|convention|modemx|check|facts|journal|config'),
  }),
  forbid(['src/core/text/**'], {
    ...pure,
    ...above('profile|handshake|convention|modemx|check|facts|journal|config|document'),
  }),
);
