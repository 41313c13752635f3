import { startAheadFor } from './parser-threads';

// A parser thread takes as long to load as the program does, so the two load side by side.
startAheadFor(process.argv.slice(3));
await import('./program');
