import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

/** Each file in `suites/` exports a function that calls `report(what, figure, target)` for each measurement. */
const all = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const wanted = process.argv.slice(2);
const chosen = all.filter((name) => wanted.length === 0 || wanted.some((start) => name.startsWith(start)));
if (chosen.length === 0) throw new Error(`no such suite; there are: ${all.join(', ')}`);

console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`,
);
for (const name of chosen) {
  const { default: run } = await import(`./suites/${name}.ts`);
  console.log(`\n### ${name}\n\n| What | Measured | Target |\n|---|---|---|`);
  await run((what, figure, target = '') => console.log(`| ${what} | ${figure} | ${target} |`));
}
