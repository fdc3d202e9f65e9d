import { type Algo, EXCHANGE, type Order, OUTSIDE } from "../../../../exchange/sim/futures/mod.ts";
import type { Way } from "../../protection/oracle/ledger.ts";
import { amount } from "../contracts.ts";
import type { Stage } from "../stage.ts";

/** An order that never arrived is waited for this long, and longer if the stream was not up. */
const DOUBT_MS = { watched: 15_000, unwatched: 75_000, lookups: 8_000 };
const STREAM_BACK_MS = 15_000;

export type Placed = Order | Algo;

/** What the durable log said of an order as it arrived. */
interface Request {
  readonly seq: number;
  readonly agent: string;
  readonly idempotencyKey?: string;
  readonly purpose?: string;
  readonly guards?: number;
  readonly authorisation: { signedAt: number };
}

export const isOurs = ({ origin }: Placed) => origin !== OUTSIDE && origin !== EXCHANGE;
export const isImmediate = ({ type, timeInForce }: Placed) =>
  type === "MARKET" || ["IOC", "FOK"].includes(timeInForce);
/** The position that an order on that side opens, or with a `sign` of -1, closes. */
export const wayOf = (side: string, sign = 1) => (side === "BUY" ? sign : -sign) as Way;
/** As bonded's log names it. */
export const idOf = (one: Placed) => "algoId" in one ? `a${one.algoId}` : `${one.orderId}`;
export const leftOf = (one: Placed) =>
  amount(one.quantity) - ("executed" in one ? amount(one.executed) : 0);

/** Every order that comes by bonded's key has a durable record, and comes once. */
export class Orders {
  readonly #requests = new Map<Placed, Request>();
  readonly #ids = new Set<string>();
  readonly #denied = new Map<number, string>();
  /** Those that bonded has authorised and the exchange has not seen, by their place in the log. */
  readonly #unseen = new Map<number, { at: number; doubted?: true }>();
  #streamLostAt = -Infinity;

  constructor(private readonly stage: Stage) {}

  /** A stop's order is the stop's. */
  requestOf(one: Placed): Request | undefined {
    return this.#requests.get("algo" in one && one.algo || one);
  }

  /** It is the stop for an entry that the exchange has not seen. */
  guardsNothing(stop: Placed): boolean {
    const guards = this.requestOf(stop)?.guards;
    return guards !== undefined && !this.#requests.values().some(({ seq }) => seq === guards);
  }

  /** Gives whether it is new. A trailing stop is reported twice. */
  arrives(one: Placed): boolean {
    const { machine, run } = this.stage;
    if (this.#requests.has(one)) return false;
    const id = "algoId" in one ? one.clientAlgoId : one.clientOrderId;
    const request: Request | undefined = machine.durableRecord(id);
    run.note(() => `  the exchange creates ${one.symbol} ${idOf(one)} for ${request?.seq}`);
    run.count("orders placed through the gate");
    if (request === undefined) {
      run.fail(`no order without a record: ${id} arrived`);
      return false;
    }
    if (this.#ids.has(id)) run.fail(`no double order: ${id} arrived again`);
    const key = request.idempotencyKey;
    if (key && this.#requests.values().some(({ idempotencyKey }) => idempotencyKey === key)) {
      run.fail(`no double order: ${key} has two orders`);
    }
    this.#ids.add(id);
    this.#requests.set(one, request);
    this.#unseen.delete(request.seq);
    return true;
  }

  answered(seq: number | undefined, status: string): void {
    if (seq !== undefined && ["FAILED", "DENIED"].includes(status)) this.#denied.set(seq, status);
  }

  logged({ type, seq, authorisation }): void {
    if (type === "unknown") this.#doubt(authorisation);
    else if (type === "absent" || type === "refused") this.#unseen.delete(authorisation);
    else if (authorisation?.legs) this.#unseen.set(seq, { at: this.stage.core.now() });
  }

  streamLost(): void {
    this.#streamLostAt = this.stage.core.now();
    for (const [seq, { doubted }] of this.#unseen) if (doubted) this.#doubt(seq);
  }

  breaches(): string[] {
    return [...this.#requests.values()].filter(({ seq }) => this.#denied.has(seq))
      .map(({ seq }) =>
        `no double order: ${seq} was answered ${this.#denied.get(seq)}, yet it was placed`
      );
  }

  #doubt(seq: number): void {
    const lost = this.#unseen.get(seq);
    if (lost === undefined) return;
    lost.doubted = true;
    const watched = this.#streamLostAt < lost.at - STREAM_BACK_MS;
    const leftMs = lost.at + DOUBT_MS[watched ? "watched" : "unwatched"] - this.stage.core.now();
    this.stage.promises.heldUp(Math.max(leftMs, 0) + DOUBT_MS.lookups);
  }
}
