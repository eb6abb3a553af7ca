import { field, isRecord, parseJson, records, valueAt } from '../data';
import { asksForSecret } from './exchange';

/** Whether a tool puts questions to the user, and has their answer as its result. */
export function asksUser(tool: string): boolean {
  return /^(?:AskUserQuestion|ask_user|request_user_input|question)$/.test(tool);
}

/** Copilot CLI asks with a message and a form, and only a field's label may say that it is for a secret. */
export function questionsIn(input: unknown): string[] {
  const form = valueAt(input, 'requestedSchema', 'properties');
  const labels = Object.entries(isRecord(form) ? form : {}).flatMap(
    ([name, each]) =>
      [field(each, 'title'), field(each, 'description'), name]
        .map((label = '') => label.replace(/[.:?]?$/, '?'))
        .find((label) => [true, 'plainly'].includes(asksForSecret(label) ?? false)) ?? [],
  );
  const questions = [input, ...records(valueAt(input, 'questions'))];
  return [...questions.flatMap((entry) => field(entry, 'question', 'message') ?? []), ...labels];
}

export function answerGivenIn(output: string): string {
  const answers = valueAt(parseJson(output), 'answers');
  if (isRecord(answers))
    return Object.values(answers)
      .flatMap((answer) => valueAt(answer, 'answers') ?? answer)
      .join('; ')
      .replace(/(?:None of the above; )?user_note: /g, '');
  const quoted = [...output.matchAll(/"="([^"]*)"/g)].map(([, answer]) => answer).join('; ');
  return quoted || (/^User (?:selected|responded): (?!The user is not available)([^]+)/.exec(output)?.[1] ?? '');
}
