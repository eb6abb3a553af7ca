// Judges the model-labelled sentences of test/claims/accuracy against a small project, and lists the wrong verdicts.
import { judgeSentences } from '../test/claims/accuracy/project';
import { removeSandboxes } from '../test/support/sandbox';

async function main() {
  const rows = await judgeSentences();
  for (const { sentence, isFalse, isFlagged, rules } of rows)
    if (isFalse !== isFlagged)
      console.log(`${isFalse ? 'missed     ' : 'false alarm'} ${sentence} [${rules.join(', ')}]`);
  const share = (isFalse: boolean) => {
    const labelled = rows.filter((row) => row.isFalse === isFalse);
    return `${labelled.filter(({ isFlagged }) => isFlagged).length} of ${labelled.length}`;
  };
  console.log(`Flagged ${share(true)} false sentences, and ${share(false)} true ones.`);
}

void main().finally(removeSandboxes);
