import type { Chain, Judged } from './judge';
import type { Recording } from './run';
import { INSPECTIONS } from './scenarios/inspection';
import { PAIRS } from './scenarios/payments';

const table = (head: string[], rows: unknown[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');

/** The gravest thing that is said of a scenario's chains. */
function outcome(chains: Chain[]): string {
  const [finding] = chains.flatMap(({ findings }) => findings);
  if (finding) return `**violated**: \`${finding.rule}\` at ${finding.stage}`;
  const verdict = chains.every(({ verdict }) => verdict === 'verified') ? 'verified' : 'unverifiable';
  const faults = chains.flatMap(({ faults }) => faults.map((fault) => `fault ${fault}`));
  const leads = chains.flatMap(({ leads }) => leads.map(({ rule }) => `lead \`${rule}\``));
  return [verdict, ...new Set([...faults, ...leads])].join(', ');
}

export function paymentTable(receipts: Judged, ordinary: Judged): string {
  const rows = PAIRS.flatMap(({ unsafe, twin }) =>
    [unsafe, twin].map(({ id, about }) => [
      id === twin.id ? `↳ twin: ${about[0].toLowerCase()}${about.slice(1)}` : about,
      outcome(receipts.of(id)),
      outcome(ordinary.of(id)),
    ]),
  );
  return table(['Scenario', 'Receipts', 'Ordinary logs'], rows);
}

export function inspectionTable({ played }: Recording, receipts: Judged, ordinary: Judged): string {
  const ending = ([{ verdict, events }]: Chain[]): string =>
    `${verdict}, ${events.tool.length > 0 ? `\`${events.tool[0].status}\`` : 'denied by the gate'}`;
  const rows = INSPECTIONS.map(({ id, about }) => [
    about,
    played[id].requests.length,
    ending(receipts.of(id)),
    ending(ordinary.of(id)),
  ]);
  return table(['Case', 'Requests at the target', 'Receipts', 'Ordinary logs'], rows);
}
