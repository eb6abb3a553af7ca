import { availableParallelism, cpus } from 'node:os';
import { removeSandboxes } from '../test/support/sandbox';
import { activation, view } from './editor';
import { ageing, booting, checking, hook, scaling } from './commands';
import { guards } from './guards';
import { crew } from './crew';
import { monorepo } from './monorepo';
import { handover } from './handover';
import { firstImport, history } from './history';
import { editing } from './language';
import { lessons } from './lessons';
import { measure as modemx } from './modemx';
import { why } from './why';

const CASES = {
  hook,
  guards,
  crew,
  booting,
  handover,
  why,
  history,
  firstImport,
  lessons,
  checking,
  monorepo,
  editing,
  modemx,
  activation,
  view,
  ageing,
  scaling,
};

/** Runs the cases named on the command line, or all, and prints a Markdown table. A miss is reported, not failed. */
async function main(wanted: string[]) {
  const unknown = wanted.find((name) => !(name in CASES));
  if (unknown) throw new Error(`There is no case "${unknown}". The cases are ${Object.keys(CASES).join(', ')}.`);
  console.log(
    `Node ${process.versions.node}, ${process.platform}, ${availableParallelism()} cores, ${cpus()[0]?.model}\n`,
  );
  console.log('| Work | Ratio | At most | Holds | Medians |\n| --- | --- | --- | --- | --- |');
  for (const [name, measure] of Object.entries(CASES)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    for (const { work, ratio, limit, detail } of await measure()) {
      const target = limit === undefined ? ' | ' : `${limit} | ${ratio <= limit ? 'yes' : 'no'}`;
      console.log(`| ${work} | ${ratio.toFixed(2)} | ${target} | ${detail} |`);
    }
  }
}

main(process.argv.slice(2))
  .catch((error) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => {
    removeSandboxes();
    process.exit();
  });
