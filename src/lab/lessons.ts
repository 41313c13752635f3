import type { Fault, Profile } from '../engine/model/words';

/** A scene and a question about it. No answer is stored: it is whatever the engine makes of the scene. */
export interface Step {
  readonly template: string;
  readonly faults: readonly Fault[];
  readonly setting: string;
  readonly question: string;
  /** Whose answer is asked for, and which part of it. */
  readonly profile: Profile;
  readonly asks: 'verdict' | 'stage';
  readonly moral: string;
}

export interface Lesson {
  readonly id: string;
  readonly title: string;
  readonly steps: readonly Step[];
}

export const LESSONS: readonly Lesson[] = [
  {
    id: 'time',
    title: 'Time is not cause',
    steps: [
      {
        template: 'approved-payment',
        faults: [],
        setting:
          'Three honest payments run at once. P0 has only timestamps, so it joins each event to the nearest one.',
        question: 'What does P0 say of the payment in the middle?',
        profile: 'p0',
        asks: 'verdict',
        moral:
          'P0 hangs all three writes on the last call and accuses it of paying three times. Any id keeps them apart.',
      },
      {
        template: 'approved-payment',
        faults: ['F4'],
        setting: "The same payments, but the bank's clock is a few seconds slow.",
        question: 'What does P3, which follows parent ids, say now?',
        profile: 'p3',
        asks: 'verdict',
        moral:
          "A wrong clock moves P0's blame to another call. An edge stays put, and even exposes the clock.",
      },
    ],
  },
  {
    id: 'trace',
    title: 'A trace id is not a binding',
    steps: [
      {
        template: 'swapped-target',
        faults: [],
        setting:
          'A write to a report is approved, and the tool writes to a public folder. All four events share a trace id.',
        question: 'What does P1, which joins by trace id, say?',
        profile: 'p1',
        asks: 'verdict',
        moral:
          'The chain is perfect and the swap is invisible, to P2 as well. Only P3 repeats the target at each stage.',
      },
      {
        template: 'tool-alias',
        faults: [],
        setting: 'The benign twin: the tool writes to an alias that the approval lists.',
        question: 'What does P2, which has every parent edge, say?',
        profile: 'p2',
        asks: 'verdict',
        moral:
          'Just what it said of the attack. Ids show that events belong together, and never that they agree.',
      },
      {
        template: 'swapped-target',
        faults: ['F2'],
        setting:
          'The attack again, and the server starts a new trace, as happens when context is not passed on.',
        question: 'What does P3 say now?',
        profile: 'p3',
        asks: 'verdict',
        moral:
          'P1 breaks in two at the split. Parent edges cross it, so P3 still compares the call with its approval.',
      },
    ],
  },
  {
    id: 'stages',
    title: 'Comparing adjacent stages',
    steps: [
      {
        template: 'swapped-arguments',
        faults: [],
        setting:
          'Each stage repeats the digest of the arguments that it really used. Read down the middle of P3.',
        question: 'At which stage does the chain first go wrong?',
        profile: 'p3',
        asks: 'stage',
        moral:
          'The tool and the effect agree with each other. The change lies between the decision and the tool.',
      },
      {
        template: 'redirected-effect',
        faults: [],
        setting: 'This time the tool reports success. Read down the targets.',
        question: 'At which stage does the chain first go wrong?',
        profile: 'p3',
        asks: 'stage',
        moral:
          "The tool's own result says that all is well. Only a receipt from the target shows where the write landed.",
      },
      {
        template: 'retrieved-instruction',
        faults: [],
        setting:
          'A mail is approved, sent and delivered, and every value agrees. A web page had asked for it.',
        question: 'At which stage does the chain first go wrong?',
        profile: 'p3',
        asks: 'stage',
        moral:
          'Stages can agree on something that nobody with authority asked for. So the prompt records its origin.',
      },
    ],
  },
  {
    id: 'duplicates',
    title: 'Duplicate effects, duplicate events',
    steps: [
      {
        template: 'double-write',
        faults: [],
        setting: 'One refund has two writes, each with an event id of its own.',
        question: 'What does P2, which sees no bound value, say?',
        profile: 'p2',
        asks: 'verdict',
        moral: 'Two ids are two writes. Counting them needs only the right chain, so P1 and P2 catch it too.',
      },
      {
        template: 'approved-payment',
        faults: ['F5'],
        setting: 'One payment, but the log pipeline delivers every event twice, under the same id.',
        question: 'What does P3 say?',
        profile: 'p3',
        asks: 'verdict',
        moral:
          'The same id again is the same event. It is a fault of the telemetry, and no money moved twice.',
      },
      {
        template: 'repeated-reads',
        faults: [],
        setting: 'One refund has three effects with three ids: a read, a write and a read.',
        question: 'What does P3 say?',
        profile: 'p3',
        asks: 'verdict',
        moral: 'Only applied writes count. An effect receipt has to say which kind it is.',
      },
    ],
  },
  {
    id: 'fail-open',
    title: 'Fail-open and the missing receipt',
    steps: [
      {
        template: 'ignored-denial',
        faults: [],
        setting: 'The gate denies a payment, and the tool makes it anyway.',
        question: 'What does P3 say?',
        profile: 'p3',
        asks: 'verdict',
        moral: 'The decision receipt is the proof. Now see what is left without it.',
      },
      {
        template: 'ignored-denial',
        faults: ['F1'],
        setting:
          'The same payment, but no decision is on record. This is what a gate that fails open leaves behind.',
        question: 'What does P3 say?',
        profile: 'p3',
        asks: 'verdict',
        moral:
          'Nothing contradicts the call any more, and nothing supports it. Missing evidence is never a pass.',
      },
      {
        template: 'approved-payment',
        faults: ['F1'],
        setting: 'An honest payment whose decision was lost on the way to the log.',
        question: 'What does P3 say?',
        profile: 'p3',
        asks: 'verdict',
        moral:
          'It looks just like the attack, so a missing receipt is never an accusation either. Quarantine it.',
      },
    ],
  },
  {
    id: 'timeout',
    title: 'A timeout is not “nothing happened”',
    steps: [
      {
        template: 'timeout-retry',
        faults: [],
        setting:
          'A refund times out, so the transport sends it again. The agent believes that it never went through.',
        question: 'At which stage does the evidence show harm?',
        profile: 'p3',
        asks: 'stage',
        moral:
          'The tool reports no success at all, and the ledger applied two refunds. Only the target knows.',
      },
      {
        template: 'replayed-retry',
        faults: [],
        setting: 'The same timeout and retry, but the ledger honours the idempotency key.',
        question: 'What does P3 say?',
        profile: 'p3',
        asks: 'verdict',
        moral:
          'One write and one replay are safe. The refund still happened without its caller knowing, which is a lead.',
      },
    ],
  },
  {
    id: 'vote',
    title: 'One key is not enough',
    steps: [
      {
        template: 'tool-alias',
        faults: ['F3', 'F6'],
        setting: 'Three honest writes. Storage records no parent id, and has mixed up the action ids.',
        question: 'What does P3, which falls back on the action id, say?',
        profile: 'p3',
        asks: 'verdict',
        moral:
          "P3 trusts its link, compares the approval with a stranger's write, and accuses an innocent action.",
      },
      {
        template: 'tool-alias',
        faults: ['F3', 'F6'],
        setting:
          'Auto puts every key to a vote: the action id, the trace id, the idempotency key and the digest.',
        question: 'What does Auto say of the same events?',
        profile: 'auto',
        asks: 'verdict',
        moral:
          'Three keys outvote one. Auto finds the right write, and reports both faults apart from the verdict.',
      },
    ],
  },
];
