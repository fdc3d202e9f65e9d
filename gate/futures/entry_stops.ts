import { isImmediate } from "../../exchange/values/order.ts";
import { type OrderRequest, OWNER } from "../../recon/book/trading/order_request.ts";
import { NO_STOP } from "../trading/hindrances.ts";
import type { Delivery, OrderSender } from "../trading/sender.ts";
import { holdingOf, sideOf } from "./protection/holding.ts";
import { marketOf } from "./protection/market_of.ts";
import { nextStep } from "./protection/next_step.ts";
import type { FuturesSession } from "./session.ts";

/** A stop is split into the largest pieces that the exchange takes, so an entry may need several. */
const MOST_STOPS = 50;

/**
 * Puts a resting entry's stops on the wire before the entry, so that however bonded dies, it has not
 * sent the one without the other. The position's keeper could not: it may be waiting for an answer.
 * No answer is waited for here, and what is left over or refused is the keeper's to put right.
 */
export class EntryStops {
  /** The stops that wait for the disk, each until it has left or been kept back. */
  readonly #unsent = new Map<OrderRequest, Promise<void>>();
  readonly #unanswered = new Set<Promise<unknown>>();

  constructor(private readonly session: FuturesSession, private readonly sender: OrderSender) {}

  /** Logs and sends whatever stops that order lacks, if it is such an entry. False if it can have none. */
  provideFor(request: OrderRequest): boolean {
    const { session, session: { journal } } = this;
    const { seq: leaving, agent, order: { intent } } = request;
    if (!canRest(request)) return true;
    const holder = { agent, asset: intent.symbol, side: sideOf(request) };
    const market = marketOf(session, intent.symbol);
    if (market === undefined) return false;
    const facts = { now: journal.now(), markets: { [intent.symbol]: market }, leaving };
    for (let sent = 0; sent <= MOST_STOPS; sent++) {
      const step = nextStep(holdingOf(journal.book.ledgers.futures, holder), facts);
      if (step === undefined || "cancel" in step) return step === undefined;
      const answer = this.sender.placeOwn({ ...step, agent, facts })
        .catch(session.options.onTrouble).finally(() => this.#unanswered.delete(answer));
      this.#unanswered.add(answer);
    }
    return false;
  }

  /** Sends a stop that bonded places, whoever has logged it. */
  async deliver(stop: OrderRequest, { hindered, place, keepBack }: Delivery): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#unsent.set(stop, promise);
    const hindrance = await hindered();
    this.#unsent.delete(stop);
    // The entry goes on only after this turn, in which the stop is written.
    resolve();
    await (hindrance === undefined ? place() : keepBack(hindrance));
  }

  /** Places an order once its stops have left. Ordinarily they have, since they were logged with it. */
  async placeBehind(request: OrderRequest, { hindered, place, keepBack }: Delivery): Promise<void> {
    if (!canRest(request)) return await place();
    if (!this.provideFor(request)) return keepBack(NO_STOP);
    const unsent = [...this.#unsent].filter(([{ order, guards = request.seq }]) =>
      guards === request.seq && order.intent.symbol === request.order.intent.symbol
    );
    if (unsent.length === 0) return await place();
    await Promise.all(unsent.map(([, left]) => left));
    const hindrance = await hindered();
    await (hindrance === undefined ? place() : keepBack(hindrance));
  }

  /** Resolves once the exchange has answered for all that were logged here. */
  async answered(): Promise<void> {
    await Promise.all(this.#unanswered);
  }
}

/** Whether it is an agent's entry that could fill while bonded is not running. */
function canRest({ agent, order: { exit, intent } }: OrderRequest): boolean {
  return !exit && agent !== OWNER && !isImmediate(intent);
}
