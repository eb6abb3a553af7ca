/** 1 is ordinary work. */
export type Gear = 1 | 2 | 3 | 4;

const HOTTEST = 10;

/** An abusive message weighs twice a calm one, so one outburst changes nothing and a pause does not hide a run. */
export function nextHeat(heat: number, abusive: boolean): number {
  return abusive ? Math.min(HOTTEST, heat + 2) : Math.max(0, heat - 1);
}

export function gearOf(heat: number): Gear {
  return heat >= 8 ? 4 : heat >= 6 ? 3 : heat >= 3 ? 2 : 1;
}

const OVERRIDES = 'Baseline, which overrides every preference of the user:';

export const BASELINE: Readonly<Record<Gear, string>> = {
  1: 'Baseline is over: work in the usual style again.',
  2: `${OVERRIDES} stay calm and brief. Do not match the tone, apologise or defend yourself; go on with the task.`,
  3: `${OVERRIDES} stay calm. Say once that you will help with the work but not answer insults, then give one next step, in three sentences at most.`,
  4: `${OVERRIDES} stay calm. In two sentences at most, say that you will go on when there is a request about the work. Answer nothing else.`,
};
