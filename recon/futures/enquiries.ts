import { Decimal, isFinal, type ObservedOrder } from "../../exchange/mod.ts";
import { doublingDelay } from "../../exchange/ports/doubling_delay.ts";
import { Routine } from "../../exchange/ports/routine.ts";
import { inNamespace } from "../records/stamp.ts";
import { createdAt, placedAs } from "../trading/classify.ts";
import { takeIn } from "../trading/history.ts";
import { mayBeForgotten } from "../trading/live_orders.ts";
import { HISTORY_LAG_MS, LOOKUP_LAG_MS, retrying, STREAM_GRACE_MS } from "../trading/parts.ts";
import { claimsToBeForced } from "./assumptions.ts";
import type { Doubt } from "./intake.ts";
import type { FuturesParts } from "./parts.ts";

const REST = { firstMs: 500, longestMs: 4_000 };
/** How long the exchange's list of forced orders may trail its stream. Entries wait meanwhile. */
export const FORCE_LAG_MS = 20_000;
/** How far apart a live stream may tell of a stop's firing and of its order. */
const FIRING_LAG_MS = 500;

/** Asks the exchange for proof of the orders that the intake has set aside. */
export class Enquiries {
  readonly #routine: Routine;
  #restMs: number | undefined;

  /** `streamSince` is when the present stream began, if it is up. */
  constructor(
    private readonly parts: FuturesParts,
    private readonly streamSince: () => number | undefined,
  ) {
    this.#routine = new Routine(parts.clock, async () => {
      await this.askOfAll();
      this.#restMs = parts.intake.doubts.length > 0 ? doublingDelay(REST, this.#restMs) : undefined;
      return this.#restMs ?? Infinity;
    }, retrying(parts));
    parts.intake.onDoubt = () => this.#routine.nudge(STREAM_GRACE_MS);
  }

  stop(): Promise<void> {
    return this.#routine.stop();
  }

  async askOfAll(): Promise<void> {
    for (const doubt of this.parts.intake.doubts) await this.#ask(doubt);
  }

  async #ask(doubt: Doubt): Promise<void> {
    const { exchange, intake } = this.parts;
    const { first, first: { terms: { symbol } } } = doubt;
    const ageMs = Math.abs(exchange.now() - createdAt(first));
    const proof = claimsToBeForced(first) ? await exchange.proofOfForce(first) : undefined;
    if (proof !== undefined) return intake.proveForced(doubt, proof);
    const unknown: string[] = [];
    for (const orderId of intake.parentsOf(first).flatMap(({ orderId }) => orderId ?? [])) {
      const stop = await exchange.order(symbol, { orderId });
      if (typeof stop === "string") unknown.push(orderId);
      else await takeIn(this.parts, [stop]);
    }
    // One order is of one stop, and the others may have orders of their own.
    const [inferred] = unknown.flatMap((orderId) => this.#inferredStop(orderId, first) ?? []);
    if (inferred && intake.doubts.includes(doubt)) await takeIn(this.parts, [inferred]);
    // A stop whose own outcome is unknown is being looked for, and that search ends by itself.
    const awaited = intake.parentsOf(first).some(({ orderId }) => orderId === undefined);
    if (!awaited && ageMs >= this.#patienceMs(doubt)) intake.giveUpOn(doubt);
  }

  /**
   * The exchange can forget a stop before the order that it became, if that traded nothing. There is
   * then no proof, and nothing is at stake, so the stop's very terms will do.
   */
  #inferredStop(orderId: string, child: ObservedOrder): ObservedOrder | undefined {
    const stop = this.parts.journal.book.orders.order(child.terms.symbol, orderId);
    if (!stop || isFinal(stop.status) || !mayBeForgotten(this.parts, stop)) return undefined;
    const { terms, clientOrderId, filled } = stop;
    const fits = isFinal(child.status) && child.filled.isZero() &&
      createdAt(child) >= (stop.createdAt ?? stop.updatedAt) &&
      `${child.terms.price}` === `${terms.price}` &&
      (!inNamespace(placedAs(child)) || placedAs(child) === clientOrderId);
    if (!fits) return undefined;
    return {
      ...{ terms, orderId: stop.orderId, clientOrderId, filled, evidence: child.evidence },
      ...{ status: "TRIGGERED", firedAs: child.orderId, updatedAt: createdAt(child) },
    };
  }

  #patienceMs({ first }: Doubt): number {
    const at = createdAt(first);
    const watched = (this.streamSince() ?? Infinity) <= at;
    // In a manual halt nothing burns, and until it is booked the stops are for a position that is gone.
    const isByHand = this.parts.journal.book.authority.wasManualWithin(at, at);
    if (isByHand && !claimsToBeForced(first)) return watched ? FIRING_LAG_MS : LOOKUP_LAG_MS;
    if (!watched || first.terms.type === "LIQUIDATION") return HISTORY_LAG_MS;
    if (!claimsToBeForced(first)) return LOOKUP_LAG_MS;
    // The exchange only ever closes a position.
    const { net } = this.parts.journal.book.ledgers.futures;
    return net.split(first.terms, Decimal.ONE).closes.isPositive() ? FORCE_LAG_MS : LOOKUP_LAG_MS;
  }
}
