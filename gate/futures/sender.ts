import { Decimal } from "../../exchange/mod.ts";
import { within } from "../../exchange/ports/within.ts";
import { sideClosedBy } from "../../exchange/values/contract.ts";
import { isTriggered } from "../../exchange/values/order.ts";
import { agentsView } from "../../recon/book/trading/agents_view.ts";
import {
  boundOrders,
  filledOf,
  isUnbooked,
  type OrderRequest,
  OWNER,
  yields,
} from "../../recon/book/trading/order_request.ts";
import { requestBySeq } from "../../recon/journal/lookups.ts";
import { isLive, sendCancel } from "../trading/cancels.ts";
import {
  CLOSED_FIRST,
  NOT_CONFIGURED,
  NOT_FREED,
  NOT_REPLACEABLE,
  REST_IS_OWNERS,
  TRADED_FIRST,
} from "../trading/hindrances.ts";
import { type Delivery, OrderSender } from "../trading/sender.ts";
import { changesFor, configure } from "./configure.ts";
import { EntryStops } from "./entry_stops.ts";
import { reachesOwner } from "./protection/beside_owner.ts";
import { leftOf } from "./protection/exits.ts";
import { holdingOf } from "./protection/holding.ts";
import { FuturesSession } from "./session.ts";

/** No reply has an order's fills. The stream has mostly brought them already, and history takes this long. */
const FILLS_WAIT_MS = 1_500;

/** Sets the symbol's margin before an entry, and stands in for the replacement that the exchange lacks. */
export class FuturesSender extends OrderSender<FuturesSession> {
  readonly entryStops: EntryStops = new EntryStops(this.session, this);

  /** Changes of one symbol's setting go one at a time, and no entry passes one. */
  configureInTurn(symbol: string, work: () => Promise<void>): Promise<void> {
    return this.inTurn(symbol, work);
  }

  protected async deliver(
    request: OrderRequest,
    delivery: Delivery,
  ): Promise<void> {
    if (request.purpose && isTriggered(request.order.intent)) {
      return await this.entryStops.deliver(request, delivery);
    }
    // Logged now, an entry's stops share its sync.
    this.entryStops.provideFor(request);
    const { replaces } = request.order.intent;
    const old = this.session.journal.book.orders.request(replaces ?? -1);
    const filledThen = request.modifies?.filled ?? filledInAll(old);
    const { hindered, keepBack } = delivery;
    const hindrance = await hindered() ?? await this.#configureFor(request, hindered);
    if (hindrance !== undefined) return keepBack(hindrance);
    await (replaces === undefined
      ? this.#place(request, delivery)
      : this.#replace(old, filledThen, request, delivery));
    await this.#fillsOf(request);
  }

  /** `filledThen` is what `old` had filled when its replacement was sized. */
  async #replace(
    old: OrderRequest | undefined,
    filledThen: Decimal,
    request: OrderRequest,
    delivery: Delivery,
  ): Promise<void> {
    const { keepBack } = delivery;
    const hasTraded = (): boolean => filledThen.below(filledInAll(old));
    if (old?.agent !== request.agent || !this.#isReplaceable(old, request)) {
      return keepBack(NOT_REPLACEABLE);
    }
    if (request.modifies && hasTraded()) return keepBack(TRADED_FIRST);
    if (this.#reachesOwner(request)) return keepBack(REST_IS_OWNERS);
    if (givesWayLast(old, request)) {
      await this.#place(request, delivery);
      if (request.state === "placed") await this.#cancel(old, request);
      return;
    }
    await this.#cancel(old, request);
    if (hasTraded()) return keepBack(TRADED_FIRST);
    if (isLive(old)) return keepBack(NOT_FREED);
    // It has expired, say, and so no modify carries it on.
    if (request.modifies && !old.continued) return keepBack(NOT_REPLACEABLE);
    await this.#place(request, delivery);
  }

  async #place(request: OrderRequest, delivery: Delivery): Promise<void> {
    const { closes, exit } = request.order;
    if (closes) return await this.#flip(request, delivery);
    if (!exit) return await this.entryStops.placeBehind(request, delivery);
    await (this.#reachesOwner(request) ? delivery.keepBack(REST_IS_OWNERS) : delivery.place());
  }

  /** The gate has judged an exit against the agent's part, but not beside the agent's other exits. */
  #reachesOwner(request: OrderRequest): boolean {
    const { agent, order: { exit, intent: { symbol, side } } } = request;
    const { futures } = this.session.journal.book.ledgers;
    return exit && agent !== OWNER && futures.isSharedWithOwner &&
      reachesOwner(request, holdingOf(futures, { agent, asset: symbol, side: sideClosedBy(side) }));
  }

  /** No flag keeps a flip from opening all of its size, so nothing else may close the position first. */
  async #flip(request: OrderRequest, { place, keepBack }: Delivery): Promise<void> {
    const { session } = this;
    const { seq, agent, order: { closes, intent: { symbol, side } } } = request;
    const holder = { agent, asset: symbol, side: sideClosedBy(side) };
    const holding = () => holdingOf(session.journal.book.ledgers.futures, holder);
    await Promise.all(
      holding().exits.filter(yields).map(async (stop) => {
        await this.answered(stop);
        await sendCancel(session, stop, "bonded", `The position is flipped by #${seq}.`);
      }),
    );
    const { quantity, exits } = holding();
    await (closes?.quantity.above(quantity.minus(leftOf(exits)))
      ? keepBack(CLOSED_FIRST)
      : place());
  }

  async #configureFor(
    request: OrderRequest,
    hindered: Delivery["hindered"],
  ): Promise<string | undefined> {
    const { session } = this;
    const { seq, agent, mandateHash, order: { margin, intent: { symbol } } } = request;
    if (request.order.exit && !request.purpose && !session.journal.book.trading.holds(symbol)) {
      // It is for an entry, whose margin mode the exchange will not change beside an open stop.
      await this.configureInTurn(symbol, () => Promise.resolve());
      return await hindered();
    }
    if (margin === undefined || changesFor(session, symbol, margin).length === 0) return undefined;
    let fault: string | undefined;
    await this.configureInTurn(symbol, async () => {
      for (const change of changesFor(session, symbol, margin)) {
        const what = change.mode ? `${change.mode} margin` : `${change.leverage}x`;
        const explanation = `bonded sets ${symbol} to ${what}, for #${seq}.`;
        const why = await configure(session, {
          agent,
          symbol,
          ...change,
          for: seq,
          mandateHash,
          explanation,
        });
        if (why !== undefined) {
          return void (fault = `${symbol} ${NOT_CONFIGURED} ${what}: ${why}`);
        }
      }
    });
    return fault ?? await hindered();
  }

  /** The wait for the owner may outlast the old order. The new one would then repeat it. */
  #isReplaceable(old: OrderRequest, { approved = -1 }: OrderRequest): boolean {
    const heldAt = requestBySeq(this.session.journal, approved)?.at ?? Infinity;
    const traded = boundOrders(old).some(({ filled, updatedAt }) =>
      filled.isPositive() && updatedAt >= heldAt
    );
    return isLive(old) && !old.cancelling && old.legs.length === 1 && !traded;
  }

  async #cancel(old: OrderRequest, { seq, agent }: OrderRequest): Promise<void> {
    await sendCancel(this.session, old, agent, `It is replaced by #${seq}.`);
  }

  async #fillsOf(request: OrderRequest): Promise<void> {
    const { clock, journal } = this.session;
    const lacking = (): boolean => isUnbooked(request);
    if (!lacking()) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const stopListening = journal.listen(() => lacking() || resolve());
    await within(clock, FILLS_WAIT_MS, undefined, () => promise).catch(() => {});
    stopListening();
  }
}

/** With the orders that it carries on. */
function filledInAll(request: OrderRequest | undefined): Decimal {
  return request ? filledOf(agentsView(request)) : Decimal.ZERO;
}

/** Two stops that only reduce can do no harm together, so a position is never left between them. */
function givesWayLast({ order: old }: OrderRequest, { order }: OrderRequest): boolean {
  // The exchange takes only one stop for a whole position at a time.
  const both = old.intent.closePosition && order.intent.closePosition;
  return old.exit && order.exit && isTriggered(old.intent) && !both;
}
