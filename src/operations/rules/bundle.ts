export { compileGuards } from './compile';
export { addRule } from './edit';
