import { randomUUID } from 'node:crypto';
import { accountOf } from '../../core/convention/account';
import { describeMandate } from '../../core/convention/gate';
import { meet } from '../../core/convention/meet';
import { project, type Projection } from '../../core/convention/projection';
import { starterPrompt } from '../../core/convention/prompt';
import { recordOf } from '../../core/convention/record';
import { USER } from '../../core/modemx/model';
import { saveRecord, sweepRecords } from '../../io/convention/store';
import type { Context } from '../operation';
import { instancePath, loadInstance, readOffer } from './load';
import { finishAbandoned, type Met, withRecord } from './runs';

export function projectFile(input: { file?: string; for?: string }, context: Context): Projection {
  const instance = loadInstance(input.file, context);
  // Only the counterpart's requirements are used, so its lesser faults are not the user's concern.
  const quiet = { ...context, warn: () => undefined };
  return project(instance, input.for === undefined ? undefined : loadInstance(input.for, quiet));
}

export function promptFor({ file }: { file?: string }, context: Context): { prompt: string } {
  return { prompt: starterPrompt(loadInstance(file, context), context.now()) };
}

export function meetFiles(
  input: { mine: string; theirs?: string; offer?: string; strict?: boolean },
  context: Context,
): Met {
  const offer = readOffer(input.offer);
  const [mineName, theirsName] = input.theirs === undefined ? [undefined, input.mine] : [input.mine, input.theirs];
  const instances = { mine: loadInstance(mineName, context), theirs: loadInstance(theirsName, context) };
  const now = context.now();
  const account = accountOf(meet(instances, { offer, strict: input.strict }, now), now, instances.mine.mandate);

  finishAbandoned(context);
  sweepRecords(context);
  const record = recordOf(randomUUID(), account, now);
  // Nobody is bound by a meeting of two files, so a mere receipt is not worth keeping.
  const isShown = account.brief !== undefined && context.actor === USER;
  const mandate = isShown
    ? describeMandate(instances.mine.mandate, mineName ?? instancePath(undefined, context))
    : undefined;
  return { ...withRecord(account, record, record.content && saveRecord(context, record)), mandate };
}
