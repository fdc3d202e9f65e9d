import { isFinal, messageOf } from "../../../exchange/mod.ts";
import type { Position } from "../../../recon/book/trading/history.ts";
import {
  boundOrders,
  commitmentOf,
  isUnbooked,
  type OrderRequest,
} from "../../../recon/book/trading/order_request.ts";
import { isJumped } from "../../../recon/book/trading/resting_stop.ts";
import { isLive, sendCancel } from "../cancels.ts";
import { sentLegs } from "../filters/exchange_filters.ts";
import { TRADED_FIRST } from "../hindrances.ts";
import { OrderSender } from "../sender.ts";
import { TradingSession } from "../session.ts";
import { keptRoom } from "./kept_room.ts";
import { Attempts } from "./attempts.ts";
import type { CancelStep, Outlook, PlaceStep, ProtectionStep } from "./steps.ts";
import { NOT_BOOKED } from "./unbooked.ts";

/** How long a stop at the exchange is given to fire, before bonded sells in its place. */
const STOP_GRACE_MS = 2_000;
/** Shorter gaps are the ordinary work of moving a stop, and not worth an alert. */
const TROUBLE_AFTER_MS = 5_000;

export type Holder = Pick<Position, "agent" | "asset" | "side">;

/** Carries out the steps for one position, one at a time, and keeps trying. */
export abstract class Keeper<Holding extends Holder = Holder> {
  /** The step that is on its way. */
  working: Promise<void> | undefined;
  readonly #attempts: Record<PlaceStep["purpose"], Attempts>;
  #pastStopSince: number | undefined;
  #trouble: { since: number; logged: boolean } | undefined;

  constructor(
    protected readonly session: TradingSession,
    private readonly sender: OrderSender,
    protected readonly holder: Holder,
    private readonly onDone: () => void,
  ) {
    const fresh = (): Attempts => new Attempts(session.clock);
    this.#attempts = { sale: fresh(), stop: fresh(), agents: fresh() };
  }

  /** Begins the next step if there is one, and gives how soon to ask again. */
  tend(): number {
    if (this.working !== undefined) return Infinity;
    const { holding, outlook } = this.#look();
    const ledger = this.session.journal.book.trading;
    const step = ledger.protection.isLeftToOwner(holding)
      ? undefined
      : this.nextStep(holding, outlook);
    const attempts = this.#attempts[step && "purpose" in step ? step.purpose : "stop"];
    // An order is taken back only if there is room to place it again, and none is needed for more.
    const legs = step && "order" in step
      ? sentLegs(step.order).length
      : step?.moves
      ? 2 + keptRoom(ledger)
      : 1;
    const troubled = this.#watch(this.whyExposed(holding, outlook));
    if (step !== undefined && attempts.waitMs === 0 && !this.sender.obstacle(legs)) {
      const sent = "cancel" in step ? this.#cancel(step) : this.#place(step, outlook);
      this.working = this.#conclude(sent, attempts);
      return Infinity;
    }
    const waits = [
      ...Object.values(this.#attempts).map(({ waitMs }) => waitMs),
      troubled || this.#pastStopSince ? 500 : 0,
    ];
    return Math.min(...waits.filter((waitMs) => waitMs > 0));
  }

  /** Whether more than dust of the position is left. */
  get isLeft(): boolean {
    const { holding, outlook } = this.#look();
    return this.hasMoreThanDust(holding, outlook);
  }

  /** Why the position is not sold, or lacks its stop, though it should not. */
  get trouble(): string | undefined {
    const { holding, outlook } = this.#look();
    return this.whyExposed(holding, outlook);
  }

  /** The position, and what the exchange shows of its markets. */
  protected abstract see(): { holding: Holding; outlook: Outlook };
  protected abstract exitsOf(holding: Holding): readonly OrderRequest[];
  protected abstract nextStep(holding: Holding, outlook: Outlook): ProtectionStep | undefined;
  protected abstract isPastStop(holding: Holding, outlook: Outlook): boolean;
  protected abstract hasMoreThanDust(holding: Holding, outlook: Outlook): boolean;
  protected abstract whyExposed(holding: Holding, outlook: Outlook): string | undefined;

  /** What has kept an order for that purpose from the exchange, if anything has. */
  protected faultOf(purpose: PlaceStep["purpose"]): string | undefined {
    return this.sender.obstacle(1) ?? this.#attempts[purpose].fault;
  }

  /** With nothing at fault, the step is unanswered, waits for fills, or is in the queue. */
  protected get whyWaiting(): string {
    const own = this.session.journal.book.orders.requests()
      .filter(({ agent }) => agent === this.holder.agent);
    if (own.some(({ state }) => state === "unknown")) {
      return "the exchange has not said what became of an order";
    }
    return own.some(isUnbooked) ? NOT_BOOKED : "an earlier order is still on its way";
  }

  #look(): { holding: Holding; outlook: Outlook } {
    const { clock } = this.session;
    const { holding, outlook: seen } = this.see();
    const past = this.isPastStop(holding, seen) && this.hasMoreThanDust(holding, seen);
    this.#pastStopSince = past ? this.#pastStopSince ?? clock.now() : undefined;
    // A trailing stop that met the move on its way trails from the new price, and will not fire.
    const mayHaveMissed = ({ order, signedAt }: OrderRequest): boolean =>
      order.trailsFrom !== undefined && Math.abs(seen.now - signedAt) < STOP_GRACE_MS;
    // Nor will a stop-limit fill once the market has jumped its limit.
    const cannotFill = (exit: OrderRequest): boolean => {
      const { stop, intent } = commitmentOf(exit);
      return stop !== undefined && isJumped(stop, seen.markets[intent.symbol]?.last);
    };
    const overdue = clock.now() - (this.#pastStopSince ?? Infinity) >= STOP_GRACE_MS ||
      (past && this.exitsOf(holding).some((exit) => mayHaveMissed(exit) || cannotFill(exit)));
    const [refused, deferred] = [this.#attempts.sale.waitMs > 0, this.#attempts.agents.waitMs > 0];
    return {
      holding,
      outlook: {
        ...seen,
        ...overdue && { overdue },
        ...refused && { refused },
        ...deferred && { deferred },
        ...this.#trouble?.logged && { lasting: true },
      },
    };
  }

  async #conclude(sent: Promise<string | undefined>, attempts: Attempts): Promise<void> {
    const { options: { onTrouble }, reconciler } = this.session;
    const fault = await sent.catch((error) => {
      onTrouble(error);
      return messageOf(error);
    });
    attempts.note(fault);
    // The usual cause is an order that has filled unheard.
    if (fault !== undefined && reconciler.isBlind) {
      await reconciler.refreshOrders().catch(onTrouble);
    }
    this.working = undefined;
    this.onDone();
  }

  async #place(step: PlaceStep, facts: Outlook): Promise<string | undefined> {
    const request = await this.sender.placeOwn({ ...step, agent: this.holder.agent, facts });
    return whyFruitless(request);
  }

  async #cancel({ cancel, reason, moves }: CancelStep): Promise<string | undefined> {
    const isOpenEntry = (): boolean => !cancel.order.exit && isLive(cancel);
    const wasOpenEntry = isOpenEntry();
    const result = await sendCancel(this.session, cancel, "bonded", reason, moves);
    // An entry that has filled first is no reason to rest: it needs its stop at once.
    if (result.outcome === "accepted" || (wasOpenEntry && !isOpenEntry())) return undefined;
    return result.outcome === "refused" ? result.message : result.cause;
  }

  /** Logs trouble once it has lasted. Gives whether there is any. */
  #watch(reason: string | undefined): boolean {
    const { clock, journal } = this.session;
    this.#trouble = reason ? this.#trouble ?? { since: clock.now(), logged: false } : undefined;
    if (!reason || !this.#trouble) return false;
    if (!this.#trouble.logged && clock.now() - this.#trouble.since >= TROUBLE_AFTER_MS) {
      journal.append({ type: "unprotected", ...this.holder, reason });
      this.#trouble.logged = true;
    }
    return true;
  }
}

function whyFruitless(request: OrderRequest): string | undefined {
  const orders = boundOrders(request);
  // Another order has sold some of the coins, which is no reason to wait.
  if (request.ending?.message === TRADED_FIRST) return undefined;
  if (request.state !== "placed") return request.ending?.message ?? "the exchange gave no answer";
  if (orders.some(({ status, filled }) => !isFinal(status) || filled.isPositive())) return;
  return `the exchange ended the order unfilled (${orders[0]?.reason ?? orders[0]?.status})`;
}
