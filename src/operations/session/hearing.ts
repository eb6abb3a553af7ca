// A bundle of its own: its tables of phrases are half of the hooks' code, and no hook around a tool needs them.
export { hearPrompt } from '../profile/turn';
export { offerRule, rulesForPrompt } from '../rules/hear';
