import { startAheadFor } from './parser-threads';

if (Number.parseInt(process.versions.node, 10) < 26) {
  process.stderr.write(`tracebind: it needs Node 26 or later, and this is Node ${process.versions.node}\n`);
  process.exit(2);
}

// A parser thread takes as long to load as the program does, so the two load side by side.
startAheadFor(process.argv.slice(3));
await import('./program');
