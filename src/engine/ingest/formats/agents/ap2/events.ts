import { ensure } from '../../../../model/arrays';
import { canonicalJson } from '../../../../model/json';
import type { ImportedEvent, Output } from '../../../format';
import { checkSettlement, isRefused, itemsText, settled } from './checks';
import type { Cart, Entry, Intent, Payment, Settlement, Terms } from './model';
import { formatMoney } from './money';
import { isSameParty, partyName } from './party';

interface Book {
  readonly entries: readonly Entry[];
  readonly payments: readonly Payment[];
  readonly intentOf: ReadonlyMap<Cart, Intent | undefined>;
  /** Settlements of no recorded mandate. */
  readonly strays: readonly Settlement[];
}

function describeTerms(terms: Terms): Partial<ImportedEvent> {
  const [merchant, amount] = [
    terms.merchant && partyName(terms.merchant),
    terms.total && formatMoney(terms.total),
  ];
  return {
    operation: 'pay',
    target: merchant,
    target_kind: merchant ? 'resource' : undefined,
    arguments: canonicalJson({ amount, items: itemsText(terms), merchant }),
    details: { amount },
  };
}

function settlementEvent({ time, amount, refusal, paymentId, reference }: Settlement): ImportedEvent {
  const sum = amount && formatMoney(amount);
  return {
    stage: 'effect',
    component: 'Settlement',
    timestamp: time,
    access: 'write',
    result: refusal ? 'refused' : 'applied',
    mandate_id: reference,
    object_ids: paymentId ? [paymentId] : undefined,
    text: refusal ? `Refused: ${refusal}` : `Settled ${sum ?? 'an amount that is not stated'}`,
    details: { amount: sum },
  };
}

/** Writes intents as prompts, carts as decisions, payment mandates as calls and settlements as effects. */
export function emitPayments(
  out: Output,
  session: string,
  { entries, payments, intentOf, strays }: Book,
): void {
  const spans = new Map<Entry, string>();
  const spanOf = (entry: Entry): string =>
    ensure(spans, entry, () => `${session}:${entry.kind}:${spans.size}`);
  const under = (intent: Intent | undefined, isNamed: boolean): Partial<ImportedEvent> =>
    intent ? { parent_id: spanOf(intent.sameAs ?? intent), link_basis: isNamed ? 'id' : 'order' } : {};
  const paidBy = new Map(payments.toReversed().map((payment) => [payment.cart, payment]));

  for (const entry of entries) {
    const shared = { timestamp: entry.time, session_id: session, span_id: spanOf(entry) };
    if (entry.kind === 'intent') {
      out.emit(entry.at, {
        stage: 'prompt',
        component: 'Intent',
        ...shared,
        origin: 'user_input',
        text: entry.text,
      });
    } else if (entry.kind === 'cart' && (entry.isApproved || paidBy.has(entry))) {
      const payment = paidBy.get(entry);
      out.emit(entry.at, {
        stage: 'decision',
        component: entry.isApproved ? 'Reviewed cart' : "Merchant's cart",
        ...shared,
        // A 0.2 approval is often passed on after its payment mandate, so the time of passing it says nothing.
        timestamp: entry.isApproved && !entry.isInOrder ? undefined : entry.time,
        ...under(
          intentOf.get(entry) ?? payment?.intent,
          (entry.intent ?? payment?.mandate.intent) !== undefined,
        ),
        ...describeTerms(entry),
        // Keeps it from being taken for the approval of an equal cart in another session.
        call_id: shared.span_id,
        // An offer is not an approval, and 0.1 records none apart from the payment mandate.
        outcome: entry.isApproved ? 'allow' : undefined,
        decided_by: entry.isApproved ? 'not_recorded' : undefined,
        args_digest: entry.hash,
        expires_at: entry.expiresAt,
        observations: entry.observations?.length ? entry.observations : undefined,
      });
    }
  }

  for (const payment of payments) {
    const { mandate, cart, tie, intent } = payment;
    const isAnswered = mandate.call ? mandate.call === 'answered' : payment.settlements.length > 0;
    // The processor's answer is free in form, so only a settlement shows that the payment went through.
    const isKnown = isAnswered && settled(payment).length > 0;
    const merchant =
      isSameParty(cart?.merchant, mandate.merchant) === false || !mandate.merchant
        ? mandate.merchant
        : (cart?.merchant ?? mandate.merchant);
    const event: ImportedEvent = {
      stage: 'tool',
      component: mandate.processor ?? 'Payment mandate',
      timestamp: mandate.time,
      session_id: session,
      span_id: spanOf(mandate),
      ...(cart
        ? { parent_id: spanOf(cart), link_basis: tie === 'id' ? 'id' : 'likeness' }
        : under(intent, mandate.intent !== undefined)),
      ...describeTerms({ ...mandate, merchant }),
      witness: 'client',
      access: 'write',
      privilege: 'egress',
      args_digest: mandate.cartHash,
      mandate_id: mandate.id,
      status: isRefused(payment) ? 'denied' : isKnown ? 'completed' : 'incomplete',
      unanswered: !isKnown && !isRefused(payment),
      observations: mandate.observations,
    };
    out.emit(mandate.at, event, mandate.related);
    for (const settlement of payment.settlements) {
      const observations = checkSettlement(payment, settlement);
      out.emit(settlement.at, {
        ...settlementEvent(settlement),
        session_id: session,
        parent_id: spanOf(mandate),
        observations: observations.length > 0 ? observations : undefined,
      });
    }
  }
  for (const settlement of strays)
    out.emit(settlement.at, { ...settlementEvent(settlement), session_id: session });
}
