import { cases } from './cases/index.ts';
import { testsIn } from './harness.ts';

cases(await testsIn('chromium'));
