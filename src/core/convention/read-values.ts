import { isMap } from 'yaml';
import { readDate } from '../document/dates';
import { dayOf } from '../text/words';
import { type Amount, formatAmount, readAmount } from './amount';
import { type Criterion, ESCALATION_CASES, FIELDS, namesOf } from './catalogue';
import { asName, type Field, type FieldReader, isBlank, quote, suggest } from './fields';
import type { Mandate } from './instance';
import { sourceDates } from './sources';

/** A criterion's value, with the fields that the Convention names in one spelling. Other fields stay as they are. */
export function readValue(reader: FieldReader, id: Criterion, field: Field | undefined): unknown {
  if (!field || isBlank(reader.data(field))) return undefined;
  if (id === 'sources' && sourceDates(reader.data(field)).some(({ kind }) => kind !== 'date')) {
    reader.report('warning', field.span, `A date in sources is ambiguous or does not exist. ${WRITE_DATE}`);
  }
  if (id === 'escalation' && isMap(field.node)) return readEscalation(reader, field);
  if (id === 'data-use' && isMap(field.node)) {
    const { fields, value } = readFields(reader, id, field);
    const days = fields.get('retain_days');
    const train = fields.get('train');
    // What cannot be read counts as the stricter answer, since it governs what is kept of the run.
    if (days) value.retain_days = readDays(reader, days, false) ?? 0;
    if (train) value.train = readYesNo(reader, train);
    return value;
  }
  if (id === 'recording' && isMap(field.node)) {
    const { fields, value } = readFields(reader, id, field);
    const recorded = fields.get('recorded');
    return recorded ? { ...value, recorded: readYesNo(reader, recorded) } : value;
  }
  return reader.data(field);
}

/** A level inside a value was indented too far: it would be ignored, and would leave with the value. */
export function reportBuriedLevel(reader: FieldReader, id: Criterion, field: Field | undefined): void {
  if (!field || !/"disclosure":"(?:never|on-request)"/i.test(JSON.stringify(reader.data(field) ?? null))) return;
  const summary = `The value of ${id} holds a disclosure level. Check its indentation.`;
  reader.report('error', field.key, summary, { blocking: true });
}

export function readMandate(
  reader: FieldReader,
  field: Field | undefined,
  now: Date,
): { mandate: Mandate; value: unknown } {
  if (!field || isBlank(reader.data(field))) return { mandate: { kind: 'none' }, value: undefined };
  const reported = reader.problems.length;
  const { fields, value } = isMap(field.node) ? readFields(reader, 'mandate', field) : {};
  const limitField = fields?.get('commit_up_to');
  if (!fields || !value || !limitField?.node) {
    reader.report('error', field.span, 'The mandate names no amount. Write it as { commit_up_to: "50 EUR" }.');
    return { mandate: { kind: 'unreadable' }, value: reader.data(field) };
  }

  const limit = readLimit(reader, limitField);
  const untilField = fields.get('until');
  const until = untilField && readUntil(reader, untilField);
  if (!limit || reader.problems.length > reported) return { mandate: { kind: 'unreadable' }, value };
  if (until && until.time < now) {
    const message = `The mandate expired on ${until.text}, so every offer goes to a person. Set a later date.`;
    const summary = 'The mandate has expired.';
    reader.report('warning', untilField.span, summary, { code: 'expired-mandate', message });
  }
  return {
    mandate: { kind: 'limit', limit, until: until?.time },
    value: { ...value, commit_up_to: formatAmount(limit), ...(until && { until: until.text }) },
  };
}

export function readDays(reader: FieldReader, field: Field, blocking: boolean): number | undefined {
  const [, days] = /^(\d{1,6})(?:[.,]0{1,2})?(?: ?(?:d|days?|tage?))?$/i.exec(reader.text(field) ?? '') ?? [];
  if (days !== undefined) return Number(days);
  reader.report('error', field.span, `${field.name} must be a whole number of days, 0 or more.`, { blocking });
  return undefined;
}

const WRITE_DATE = 'Write it as YYYY-MM-DD.';

function readFields(reader: FieldReader, id: keyof typeof FIELDS.value, field: Field) {
  const known: string[] = namesOf(FIELDS.value[id]);
  const fields = reader.mapping(field, `the value of ${id}`, '');
  const entries = [...fields.values()].map((entry): [string, unknown] => {
    if (known.includes(entry.name)) return [entry.name, reader.data(entry) ?? null];
    const absent = known.filter((name) => !fields.has(name));
    const { hint, fix } = suggest(entry.written, absent, entry.key);
    const message = `${quote(entry.written)} is not known in the value of ${id}.${hint}`;
    if (fix) reader.report('error', entry.key, `The value of ${id} has a misspelt key.${hint}`, { message, fix });
    return [entry.written, reader.data(entry) ?? null];
  });
  return { fields, value: Object.fromEntries(entries) };
}

function readEscalation(reader: FieldReader, field: Field): unknown {
  const { fields, value } = readFields(reader, 'escalation', field);
  // `to` is too short to tell its slips by spelling, so its absence tells.
  const stray = [...fields.values()].find(({ name }) => !suggest(name, ['when'], field.key).fix);
  if (stray && !fields.has('to')) {
    const summary = 'The value of escalation has no "to", so no person takes over.';
    const fix = { title: 'Change to "to"', edits: [{ span: stray.key, text: 'to' }], safe: false };
    reader.report(stray.name.length <= 3 ? 'error' : 'warning', stray.key, summary, {
      message: `${summary} Did you mean "to" for ${quote(stray.written)}?`,
      fix,
    });
  }
  const when = fields.get('when');
  for (const entry of when ? reader.list(when) : []) {
    const written = asName(reader.text(entry) ?? '').replace(/[ -]/g, '_');
    // Any other case may be named, and "deadline" is no slip of "red_line".
    const near = ESCALATION_CASES.filter((name) => name.length > 8 || name.startsWith(written.charAt(0)));
    const { hint, fix } = suggest(written, near, entry.span);
    if (fix && !near.includes(written))
      reader.report('error', entry.span, `A case of escalation is misspelt.${hint}`, { fix });
  }
  return value;
}

function readYesNo(reader: FieldReader, field: Field): boolean {
  const word = reader.text(field) ?? '';
  if (/^(?:true|yes|y|on|ja|wahr|1)$/i.test(word)) return true;
  if (!/^(?:false|no|n|off|nein|falsch|0)$/i.test(word)) {
    reader.report('error', field.span, `${field.name} must be true or false.`);
  }
  return false;
}

function readLimit(reader: FieldReader, field: Field): Amount | undefined {
  const written = reader.text(field) ?? '';
  const reading = readAmount(written);
  if (reading.ok) return reading.amount;
  const fault = `${reading.fault}. Write it like "1200.50 EUR".`;
  const message = `The mandate's commit_up_to, ${quote(written)}, ${fault}`;
  reader.report('error', field.span, `The mandate's commit_up_to ${fault}`, written ? { message } : {});
  return undefined;
}

function readUntil(reader: FieldReader, field: Field): { time: Date; text: string } | undefined {
  const written = reader.text(field) ?? '';
  const date = readDate(written);
  const around = date ? written.slice(0, date.span.start) + written.slice(date.span.end) : written;
  // A weekday may stand before the date; any other word could change its meaning.
  if (date?.kind === 'date' && /^(?:\p{L}{2,3}|\p{L}+(?:day|tag|woch))?[.,\s]*$/iu.test(around)) {
    if (date.hasTime) return { time: date.time, text: date.time.toISOString() };
    return { time: new Date(new Date(date.time).setHours(23, 59, 59, 999)), text: dayOf(date.time) };
  }
  const fault = date?.kind === 'ambiguous' ? 'is ambiguous' : 'is not a date';
  const either = date?.kind === 'ambiguous' ? `: it could be ${date.readings.join(' or ')}` : '';
  const message = `The mandate's until, ${quote(written)}, ${fault}${either}. ${WRITE_DATE}`;
  reader.report('error', field.span, `The mandate's until ${fault}. ${WRITE_DATE}`, { message });
  return undefined;
}
