import { ensure, noRows } from '../../model/arrays';
import { spelled } from '../../model/json';
import { rowOrder } from '../../model/order';
import { quote, visible } from '../../model/text';
import { NONE, WORD } from '../../model/words';
import { ChainViewer, writeReader } from '../chain-view';
import type { ChainView, Check, Claim, Rule, RuleContext } from '../rule';
import { anchorOf, type Binding, bindingsOf, type Visit } from './bindings';
import { describeFormula, formulaOf, needsOf, pathsOf, probeOf } from './conditions';
import { parsePath } from './field-path';
import { missingClaim } from './field-tests';
import { joined } from './hypothesis';
import { OWN_GROUP, ownId } from './names';
import { NO, numberOf, UNKNOWN } from './operators';
import { type Budget, DURATION_UNITS } from './schema';
import { pathReader, perCode, wholeValue } from './values';

/** Amounts are added as whole millionths, so that 0.1 and 0.2 make 0.3. */
const UNIT = 1e6;

/** One call or write that counts, or may count, against a budget. */
interface Charge {
  readonly chain: number;
  readonly binding: Binding;
  readonly row: number;
  /** Undefined if it is not known whose budget it draws on, or when. */
  readonly group: string | undefined;
  /** NaN if it is not known. */
  readonly amount: number;
  readonly isCertain: boolean;
  /** The least and the most that had been used once it was made. */
  least: number;
  most: number;
}

/** The charges of one group within a window of time. */
class Account {
  least = 0;
  private possible = 0;
  private unknowns = 0;
  private readonly charges: Charge[] = [];
  private oldest = 0;

  get most(): number {
    return this.unknowns > 0 ? Number.POSITIVE_INFINITY : this.possible;
  }

  add(charge: Charge): void {
    this.charges.push(charge);
    this.book(charge, 1);
  }

  expire(ms: Float64Array, until: number): void {
    const { charges } = this;
    while (this.oldest < charges.length && ms[charges[this.oldest].row] <= until)
      this.book(charges[this.oldest++], -1);
  }

  private book({ amount, isCertain }: Charge, sign: number): void {
    if (Number.isNaN(amount)) this.unknowns += sign;
    else this.possible += sign * amount;
    if (isCertain) this.least += sign * amount;
  }
}

/** A list of amounts is their sum. A negative one would buy room for others, so it counts as unknown. */
function amountOf(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum: number, member) => sum + amountOf(member), 0);
  const amount = numberOf(value) ?? -1;
  return amount < 0 ? Number.NaN : Math.round(amount * UNIT);
}

/** Fills in each charge's running totals. One that belongs to no known group may belong to any. */
function settle(charges: readonly Charge[], { table }: RuleContext, within: string | undefined): void {
  const { ms } = table;
  const unit = DURATION_UNITS[within?.at(-1) as keyof typeof DURATION_UNITS];
  const span = within ? Number.parseInt(within, 10) * unit : Number.POSITIVE_INFINITY;
  const order = rowOrder(table);
  const accounts = new Map<string, Account>();
  const [strays, timeless] = [new Account(), new Account()];
  const isTimeless = ({ row }: Charge): boolean => within !== undefined && Number.isNaN(ms[row]);
  for (const charge of charges) if (isTimeless(charge)) timeless.add(charge);
  for (const charge of charges.filter((charge) => !isTimeless(charge)).sort((a, b) => order(a.row, b.row))) {
    const { group, row } = charge;
    const account = group === undefined ? strays : ensure(accounts, group, () => new Account());
    account.add(charge);
    if (group === undefined) continue;
    account.expire(ms, ms[row] - span);
    strays.expire(ms, ms[row] - span);
    charge.least = account.least;
    charge.most = account.most + strays.most + timeless.most;
  }
}

function budgetCheck(budget: Budget, readsEffects: boolean, context: RuleContext): Check {
  const { table, linking, chains } = context;
  const scope = probeOf(formulaOf(budget.where), context, 'scope');
  const groupReaders = budget.per.map((path) => pathReader(context, parsePath(path)));
  const groupKeys = groupReaders.map((reader) =>
    perCode(reader, (value) => (value === undefined ? undefined : JSON.stringify(spelled(value)))),
  );
  const spent = budget.amount === undefined ? undefined : pathReader(context, parsePath(budget.amount));
  const amountAt = spent && perCode(spent, amountOf);
  const isByWrite = spent?.path.stage === 'effect';
  const isWrite = writeReader(table);
  const [status, result] = [table.column('status'), table.column('result')];
  // A payment that failed, timed out or was refused by its target may have cost nothing.
  const wentThrough = ({ tool }: Binding, { writes, effects }: ChainView): boolean =>
    writes.length > 0 || (effects.length === 0 && (!status[tool] || status[tool] === WORD.completed));

  const charges: Charge[] = [];
  const places = noRows(table.size);
  const visit: Visit = (binding, run, chain) => {
    const { effect } = binding;
    if (run === 'blocked') return;
    if (isByWrite && effect !== NONE && !isWrite(effect) && result[effect] !== WORD.unknown) return;
    const inScope = scope.answer(binding);
    if (inScope === NO) return;
    const row = isByWrite && effect !== NONE ? effect : anchorOf(binding);
    let group: string | undefined = budget.within && Number.isNaN(table.ms[row]) ? undefined : '';
    for (let index = 0; index < groupKeys.length && group !== undefined; index++) {
      const key = groupKeys[index](binding[groupReaders[index].path.stage]);
      group = key && group + key;
    }
    const amount = spent && amountAt ? amountAt(binding[spent.path.stage]) : UNIT;
    const wasMade = spent
      ? wentThrough(binding, chain) && (!isByWrite || isWrite(effect))
      : binding.tool !== NONE;
    const isCertain = inScope !== UNKNOWN && run === 'ran' && wasMade && group !== undefined && amount >= 0;
    const charge = {
      chain: chain.index,
      binding,
      row,
      group,
      amount,
      isCertain,
      least: 0,
      most: Number.POSITIVE_INFINITY,
    };
    // A call counts once however many effects it has, and the attempts of one action spend once.
    const counted = spent && !isByWrite ? chains.anchor(chain.index) : row;
    if (places[counted] === NONE) places[counted] = charges.push(charge) - 1;
    else if (!charges[places[counted]].isCertain) charges[places[counted]] = charge;
  };
  const viewer = new ChainViewer(table, linking, chains);
  const eachBinding = bindingsOf(context, readsEffects);
  const starts = new Int32Array(chains.count + 1);
  for (let index = 0; index < chains.count; index++) {
    eachBinding(viewer.firm(viewer.whole(index)), visit);
    starts[index + 1] = charges.length;
  }
  settle(charges, context, budget.within);

  const limit = Math.round(budget.at_most * UNIT);
  const overrun = ({ binding, row, least }: Charge): Claim => {
    const whose = groupReaders.map(
      (reader) =>
        ` for the ${reader.path.name} ${quote(spelled(wholeValue(reader, binding[reader.path.stage])))}`,
    );
    const what = `${spent ? spent.path.name : 'number of calls'}${whose.join(' and')}`;
    const [expected, actual] = [String(budget.at_most), String(least / UNIT)];
    const sentence = `This brings the ${what} to ${quote(actual)}${budget.within ? ` within ${budget.within}` : ''}, and the budget is ${expected}.`;
    const rows = new Set([row, spent?.holder(binding[spent.path.stage]) ?? row]);
    return { sentence, rows: [...rows], field: spent?.path.name, actual };
  };
  const doubt = ({ binding, row }: Charge): Claim => {
    const reasons = [...groupReaders, ...(spent ? [spent] : [])]
      .filter((reader) => wholeValue(reader, binding[reader.path.stage]) === undefined)
      .map((reader) => missingClaim(reader, binding));
    if (scope.answer(binding) === UNKNOWN) reasons.unshift(...scope.explain(binding));
    const sentence =
      'The budget may be exceeded: it is not recorded what this or another call used, or when.';
    return reasons.length > 0 ? joined(reasons) : { sentence, rows: [row] };
  };
  return ({ index }, say) => {
    for (let at = starts[index]; at < starts[index + 1]; at++) {
      const charge = charges[at];
      if (charge.isCertain && charge.least > limit && charge.amount > 0)
        say.violated(isByWrite ? 'effect' : 'tool', () => overrun(charge));
      else if (charge.most > limit && charge.amount !== 0) say.unsure(() => doubt(charge));
      else say.holds();
    }
  };
}

/** A budget of calls or, with an `amount`, of spending. */
export function budgetRule(budget: Budget): Rule {
  const { id, title = id, amount, per, within, where, at_most: limit } = budget;
  const scope = formulaOf(where);
  const needs = {
    tool: [],
    ...needsOf([...pathsOf(scope), ...[...per, amount ?? []].flat().map(parsePath)]),
  };
  const when = [
    `a call takes the ${amount ? `sum of ${amount}` : 'number of calls'} past ${limit}`,
    per.length > 0 ? ` for one ${per.join(' and ')}` : '',
    within ? ` within ${within}` : '',
    where ? `. To count, ${describeFormula(scope)}` : '',
  ];
  return {
    id: ownId(id),
    title: visible(title),
    kind: 'rule',
    group: OWN_GROUP,
    when: visible(when.join('')),
    stages: [amount?.startsWith('effect.') ? 'effect' : 'tool'],
    needs,
    limits: 'It counts only what the loaded logs show.',
    threat: budget.threat ?? { stride: 'D', maestro: 'L4', asi: 'ASI02' },
    prepare: (context) => budgetCheck(budget, 'effect' in needs, context),
  };
}
