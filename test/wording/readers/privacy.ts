import { findLeaks } from '../../../src/core/convention/leaks';
import { capturesSessions } from '../../../src/io/environment';
import { holdsCredentials } from '../../../src/io/links';

export const captures = (value) => capturesSessions({ HANDSHAKE_CAPTURE: value });
export const credentials = holdsCredentials;
export const leaks = (text) => findLeaks(text).length > 0;
