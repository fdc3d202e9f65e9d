import type { Clock } from "../../../exchange/mod.ts";
import type { Journal, LogRecord } from "../../../recon/mod.ts";
import { refusal } from "./refusal.ts";

export const MAX_SUBSCRIPTIONS = 32;
/** Balances are told once the records of one fill are all in. */
const BALANCES_AFTER_MS = 5;
/** These come in floods, and what they change in a balance comes with a later record. */
const IDLE_RECORDS = new Set<LogRecord["type"]>(["decision", "mark", "checked", "checkpoint"]);

/** Tells one agent what is new to it. It knows what it has told, and so tells nothing twice. */
export interface Teller {
  /** The book has just taken that record in. */
  orderEvents(record: LogRecord): object[];
  balanceEvents(): object[];
}

export interface Subscriber {
  event(json: string): void;
  /** The agent's credentials have ended, and nothing more will come. */
  dismissed(reason: string): void;
}

export interface UserStreamParts {
  readonly journal: Journal;
  readonly clock: Clock;
  tellerFor(agent: string): Teller;
  report(error: unknown): void;
}

interface Audience {
  readonly teller: Teller;
  readonly subscribers: Set<Subscriber>;
}

/**
 * Each agent's user stream. An event is worded as its record is appended, since only then does the
 * book stand at that record. It is held until the record is durable, so no crash can take it back.
 */
export class UserStreams {
  readonly #audiences = new Map<string, Audience>();
  readonly #held: { seq: number; events: object[]; to: Set<Subscriber> }[] = [];
  #following: DisposableStack | undefined;
  #balancesDue = false;

  constructor(private readonly parts: UserStreamParts) {}

  subscribe(agent: string, subscriber: Subscriber): Disposable {
    const { subscribers } = this.#audiences.getOrInsertComputed(
      agent,
      () => ({ teller: this.parts.tellerFor(agent), subscribers: new Set() }),
    );
    if (subscribers.size >= MAX_SUBSCRIPTIONS) {
      throw refusal("tooManySubscribed", `An agent may have ${MAX_SUBSCRIPTIONS} user streams.`);
    }
    subscribers.add(subscriber);
    this.#following ??= this.#follow();
    return {
      [Symbol.dispose]: () => {
        if (!subscribers.delete(subscriber) || subscribers.size > 0) return;
        this.#audiences.delete(agent);
        if (this.#audiences.size > 0) return;
        this.#following?.dispose();
        this.#following = undefined;
      },
    };
  }

  #follow(): DisposableStack {
    const { journal, report } = this.parts;
    const following = new DisposableStack();
    const { signal } = following.adopt(new AbortController(), (ending) => ending.abort());
    following.defer(journal.listen((record) => this.#hear(record)));
    following.defer(() => this.#held.length = 0);
    (async () => {
      for await (const _ of journal.follow(journal.log.durableRecords, { signal })) this.#release();
    })().catch(report);
    return following;
  }

  #hear(record: LogRecord): void {
    const mayEndSequel = record.type === "decision" && record.sequelTo !== undefined;
    if (IDLE_RECORDS.has(record.type) && !mayEndSequel) return;
    if (record.type === "agent_revoked" || record.type === "agent_added") {
      const reason = record.type === "agent_revoked" ? "revoked this agent" : "replaced these keys";
      const subscribers = this.#audiences.get(record.agent)?.subscribers ?? [];
      for (const one of [...subscribers]) one.dismissed(`The owner has ${reason}`);
      return;
    }
    this.#hold((teller) => teller.orderEvents(record));
    if (this.#balancesDue) return;
    this.#balancesDue = true;
    this.parts.clock.after(BALANCES_AFTER_MS, () => {
      this.#balancesDue = false;
      if (this.parts.journal.log.isClosed) return;
      this.#hold((teller) => teller.balanceEvents());
      this.#release();
    });
  }

  #hold(ask: (teller: Teller) => object[]): void {
    const { journal, report } = this.parts;
    const [seq, before] = [journal.log.nextSeq - 1, this.#held.length];
    for (const { teller, subscribers } of this.#audiences.values()) {
      try {
        const events = ask(teller);
        if (events.length > 0) this.#held.push({ seq, events, to: subscribers });
      } catch (error) {
        // This runs inside an append. A bot that is cut off reconnects, and asks what it missed.
        report(error);
        for (const one of [...subscribers]) one.dismissed("bonded met a fault of its own");
      }
    }
    // The exchange's news is otherwise synced at leisure. One sync covers all that came together.
    if (this.#held.length > before) queueMicrotask(() => journal.synced().catch(() => {}));
  }

  #release(): void {
    const { durableRecords } = this.parts.journal.log;
    const end = this.#held.findIndex(({ seq }) => seq >= durableRecords);
    for (const { events, to } of this.#held.splice(0, end < 0 ? Infinity : end)) {
      for (const event of events) {
        const json = JSON.stringify(event);
        for (const subscriber of to) subscriber.event(json);
      }
    }
  }
}
