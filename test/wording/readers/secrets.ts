import { mayHoldSecret } from '../../../src/core/text/secret-hint';
import { redact } from '../../../src/core/text/secrets';

export const hidden = (text) => mayHoldSecret(text) && redact(text) !== text;
