import type { Document } from '../document/model';
import {
  byCriterion,
  CONVENTION,
  type Criterion,
  CRITERION_IDS,
  defaultLevels,
  DISCLOSURES,
  FIELDS,
  namesOf,
  REQUIREMENTS,
  RESERVED_CRITERIA,
  type Role,
  ROLES,
} from './catalogue';
import { asName, type Field, FieldReader, isBlank, quote, suggest } from './fields';
import type { Declaration, Instance, InstanceProblem } from './instance';
import { findLeaks, scrub, scrubText } from './leaks';
import { readDays, readMandate, readValue, reportBuriedLevel } from './read-values';

export interface InstanceReading {
  /** Undefined while a problem is blocking, or the frontmatter is broken: what is in doubt is never shared. */
  readonly instance: Instance | undefined;
  /** For hover and completion, also in a half-written file. */
  readonly role: Role | undefined;
  /** In the order of the file. Broken YAML is among the document's own problems, not here. */
  readonly problems: readonly InstanceProblem[];
}

/** Reads and validates a Convention Instance. Never throws. */
export function readInstance({ frontmatter, text, lines }: Document, now: Date): InstanceReading {
  if (!frontmatter?.yaml.ok) return { instance: undefined, role: undefined, problems: findLeaks(text) };
  const reader = new FieldReader(frontmatter.yaml.tree, frontmatter.body.start);
  const root = reader.root({ start: frontmatter.span.start, end: frontmatter.span.start + 3 });
  const top = reader.mapping(root, 'The frontmatter', 'party: { role: private }');

  const isNewer = readVersion(reader, top, root);
  for (const field of top.values()) {
    if (!Object.hasOwn(FIELDS.top, field.name))
      reportStray(reader, field, 'the frontmatter', namesOf(FIELDS.top), 'info');
  }
  const { role, id, represents } = readParty(reader, top.get('party'), root);
  const declared = readCriteria(reader, top.get('criteria'), { role: role ?? 'private', isNewer, now });
  const defaultProjection = readProjections(reader, top.get('projections'), declared.criteria);

  const problems = [...reader.problems, ...findLeaks(text)]
    .map((problem) => ({ ...problem, span: onFirstLine(problem, lines) }))
    .sort((a, b) => a.span.start - b.span.start);
  const usable = role !== undefined && !problems.some(({ blocking }) => blocking);
  return { instance: usable ? { role, id, represents, ...declared, defaultProjection } : undefined, role, problems };
}

type Fields = ReadonlyMap<string, Field>;
type Severity = InstanceProblem['severity'];

/** Returns whether the Instance follows a newer Convention. */
function readVersion(reader: FieldReader, top: Fields, root: Field): boolean {
  const name = top.get('convention');
  if (asName(reader.text(name) ?? '') !== CONVENTION.name) {
    const { hint, fix } = name ? suggest(reader.text(name) ?? '', [CONVENTION.name], name.span) : { hint: '' };
    reader.report('error', (name ?? root).span, `convention must be ${CONVENTION.name}.${hint}`, { fix });
  }
  const field = top.get('convention_version');
  const [, major, minor] = /^v?(\d+)\.(\d+)(?:\.\d+)?(?:[-+][\w.-]+)?$/i.exec(reader.text(field) ?? '') ?? [];
  if (!field || major === undefined) {
    const summary = `convention_version must be a version, such as ${CONVENTION.version}.`;
    reader.report(field ? 'error' : 'warning', (field ?? root).span, summary);
    return false;
  }
  const [, knownMinor] = CONVENTION.version.split('.');
  const isNewer = Number(major) > 0 || Number(minor) > Number(knownMinor);
  if (isNewer) {
    const summary = `This version of the Convention is newer than ${CONVENTION.version}, by which the Instance is read.`;
    reader.report('info', field.span, summary);
  }
  return isNewer;
}

function readParty(reader: FieldReader, party: Field | undefined, root: Field) {
  const fields = reader.mapping(party, 'party', '{ role: private, id: a-name }');
  const place = (party ?? root).key;
  for (const field of fields.values()) {
    if (!Object.hasOwn(FIELDS.party, field.name)) reportStray(reader, field, 'party', namesOf(FIELDS.party), 'warning');
  }
  const roleField = fields.get('role');
  const role = roleField && reader.choice(roleField, 'party.role', namesOf(ROLES));
  if (!roleField) {
    reader.report('error', place, `party.role is missing. Use ${namesOf(ROLES).join(', ')}.`, { blocking: true });
  }

  const named = (name: string) => {
    const text = reader.text(fields.get(name));
    return text === undefined || isBlank(text) ? undefined : scrubText(text);
  };
  const id = named('id');
  if (id === undefined) {
    reader.report('error', fields.get('id')?.span ?? place, 'party.id is missing. Give a URL, a handle or a name.');
  }
  const representsField = fields.get('represents');
  const represents = role === 'agent' ? named('represents') : undefined;
  if (role === 'agent' && represents === undefined) {
    const summary = 'party.represents is missing. An agent must name the party that it acts for.';
    reader.report('error', representsField?.span ?? roleField?.span ?? place, summary);
  } else if (role && role !== 'agent' && representsField) {
    reader.report('info', representsField.key, 'party.represents is only for agents, and is ignored here.');
  }
  return { role, id, represents };
}

function readCriteria(
  reader: FieldReader,
  criteria: Field | undefined,
  { role, isNewer, now }: { role: Role; isNewer: boolean; now: Date },
): Pick<Instance, 'criteria' | 'mandate' | 'minCurrencyDays'> {
  const entries = reader.mapping(criteria, 'criteria', 'intent: { disclosure: open }');
  for (const field of entries.values()) {
    if (Object.hasOwn(RESERVED_CRITERIA, field.name)) {
      reader.report(
        'info',
        field.key,
        `${field.name} is reserved for a later version of the Convention. It never leaves.`,
      );
    } else if (!asCriterion(field.name)) {
      reportStray(
        reader,
        field,
        'criteria',
        [...CRITERION_IDS, ...namesOf(RESERVED_CRITERIA)],
        isNewer ? 'info' : 'warning',
      );
    }
  }

  const fields = byCriterion((id) => reader.mapping(entries.get(id), id, '{ disclosure: never }'));
  for (const id of CRITERION_IDS) reportBuriedLevel(reader, id, fields[id].get('value'));
  const { mandate, value: mandateValue } = readMandate(reader, fields.mandate.get('value'), now);
  const days = fields.sources.get('min_currency_days');
  const declare = (id: Criterion): Declaration => ({
    ...readLevels(reader, id, fields[id], role),
    value: scrub(id === 'mandate' ? mandateValue : readValue(reader, id, fields[id].get('value'))),
  });
  return { criteria: byCriterion(declare), mandate, minCurrencyDays: days && readDays(reader, days, true) };
}

function readLevels(reader: FieldReader, id: Criterion, fields: Fields, role: Role) {
  const known: string[] = namesOf(FIELDS.criterion).filter((name) => id === 'sources' || name !== 'min_currency_days');
  const stated = fields.get('disclosure');
  const required = fields.get('requirement');
  for (const field of fields.values()) {
    // Without a stated disclosure, an unknown key may be the author's attempt at one.
    if (!known.includes(field.name)) reportStray(reader, field, id, known, stated ? 'warning' : 'error');
  }
  const defaults = defaultLevels(role, id);
  const disclosure = stated
    ? reader.choice(stated, `The disclosure of ${id}`, namesOf(DISCLOSURES))
    : defaults.disclosure;
  const requirement = required && reader.choice(required, `The requirement of ${id}`, namesOf(REQUIREMENTS));
  if (stated && role === 'agent' && id === 'identity' && disclosure === 'never') {
    reader.report('warning', stated.span, 'An agent that may not say whom it represents cannot start a run.');
  }
  return { disclosure: disclosure ?? 'never', requirement: requirement ?? defaults.requirement };
}

/** Checks every projection, and gives the default one. */
function readProjections(
  reader: FieldReader,
  projections: Field | undefined,
  criteria: Instance['criteria'],
): Criterion[] | undefined {
  let chosen: Criterion[] | undefined;
  const lists = reader.mapping(projections, 'projections', 'default: [intent]');
  for (const list of lists.values()) {
    const isDefault = list.name === 'default';
    const ids = reader.list(list).flatMap((entry) => readProjected(reader, entry, criteria, isDefault) ?? []);
    if (isDefault) chosen = ids;
    else if (!lists.has('default') && suggest(list.written, ['default'], list.key).fix) {
      reader.unknown(list, 'projections', ['default'], 'error');
    }
  }
  return chosen;
}

function readProjected(reader: FieldReader, entry: Field, criteria: Instance['criteria'], isDefault: boolean) {
  const written = reader.text(entry) ?? '';
  const id = asCriterion(asName(written));
  if (Object.hasOwn(RESERVED_CRITERIA, asName(written))) {
    reader.report('info', entry.span, 'A projection names a reserved criterion, which never leaves.');
  } else if (!id) {
    const { hint, fix } = suggest(written, CRITERION_IDS, entry.span);
    const message = `A projection names ${quote(written)}, which is an unknown criterion.${hint}`;
    reader.report('error', entry.span, `A projection names an unknown criterion.${hint}`, { message, fix });
  } else if (criteria[id].disclosure === 'never') {
    reader.report('error', entry.span, `A projection names ${id}, whose disclosure is never. It does not leave.`);
  } else if (criteria[id].disclosure === 'on-request' && isDefault) {
    reader.report('info', entry.span, `${id} is on-request, so it leaves only when the other side asks for it.`);
  }
  return id;
}

/** An unknown key. One that belongs at another depth was most likely indented wrongly, and would be ignored. */
function reportStray(reader: FieldReader, field: Field, path: string, known: string[], severity: Severity): void {
  const home = asCriterion(field.name) ? 'criteria' : HOMES.get(field.name);
  if (home) {
    reader.report('error', field.key, `${field.name} belongs under ${home}. Check its indentation.`, {
      blocking: true,
    });
  } else {
    reader.unknown(field, path, known, severity);
  }
}

const HOMES = new Map([
  ['criteria', 'the frontmatter itself'],
  ['projections', 'the frontmatter itself'],
  ['disclosure', 'a criterion'],
  ['requirement', 'a criterion'],
  ['default', 'projections'],
]);

function asCriterion(name: string): Criterion | undefined {
  return CRITERION_IDS.find((id) => id === name);
}

function onFirstLine({ span }: InstanceProblem, lines: Document['lines']) {
  const index = lines.indexOf(span.start);
  return {
    start: span.start,
    end: Math.max(span.start, Math.min(span.end, lines.start(index) + lines.at(index).length)),
  };
}
