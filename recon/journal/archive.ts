import type { Retirement } from "../book/book.ts";
import type { Earning } from "../book/trading/earning.ts";
import {
  boundOrders,
  isOrderRequest,
  type OrderRequest,
  type OutsideClose,
  type TrackedOrder,
} from "../book/trading/order_request.ts";
import type { AnyRequest } from "../book/venues.ts";
import { ORIGINAL_MESSAGE, type RecordOf } from "../records/records.ts";
import { placesOf, type Shelf } from "./agent_index.ts";
import { decodeState, encodeState } from "./state_codec.ts";
import { pageOf, type Store } from "./store.ts";

const ROWS_PER_READ = 64;
/** An int64 has up to 19 digits. Padded, keys sort as the numbers do. */
const ID_DIGITS = 19;
/** It sorts after every id. */
const AFTER = "~";

/** Enough to recognise a finished order without loading the request that placed it. */
export interface OrderTrace {
  readonly updatedAt: number;
  readonly authorisation?: number;
  readonly agent?: string;
}

/** A part of a shelf, by the id or the time that its keys begin with. Both ends are in it. */
export interface Stretch {
  readonly from?: string | number;
  readonly through?: string | number;
  readonly reverse: boolean;
}

/** How an agent names its orders and payments: by idempotency key, or by a bot's own client id. */
export type NameKind = "key" | "alias";

/** Finished requests and orders. They wait in memory until they are saved with a snapshot. */
export class Archive implements Retirement {
  readonly #unsaved = new Map<string, string>();
  /** The unsaved keys of each prefix that is read in order, so that a read need not sift them all. */
  readonly #unsavedUnder = new Map<string, Set<string>>();

  constructor(private readonly store: Store) {}

  get unsavedCount(): number {
    return this.#unsaved.size;
  }

  ticket(request: AnyRequest): void {
    const { seq, agent, idempotencyKey, aliases = [] } = request;
    this.#file("request/", [seq], request);
    if (idempotencyKey !== undefined) this.#put(`key/${agent}/${idempotencyKey}`, seq);
    for (const alias of aliases) this.#put(`alias/${agent}/${alias}`, seq);
    if (isOrderRequest(request)) {
      if (request.continues) this.#put(`latest/${request.continues.seq}`, seq);
      if (request.exitOf !== undefined) this.#put(`exit/${request.exitOf}`, seq);
      for (const [shelf, ...position] of placesOf(request)) this.#file(shelf, position, seq);
      for (const order of boundOrders(request)) {
        if (request.takenBack) this.#put(`taken/${order.clientOrderId}`, seq);
        this.#trace(order, agent);
      }
    } else if (request.built !== undefined) this.#put(`built/${request.built.digest}`, seq);
  }

  transaction({ digest, seq }: RecordOf<"executed">): void {
    this.#put(`executed/${digest}`, seq);
  }

  /** The seq of the payment for which that transaction was built. */
  findBuilder(digest: string): number | undefined {
    return this.#get(`built/${digest}`);
  }

  /** The seq of that transaction's `executed` record. */
  findTransaction(digest: string): number | undefined {
    return this.#get(`executed/${digest}`);
  }

  paper(record: RecordOf<"message" | "evidence">): void {
    if (record.type === "message") this.#put(`message/${record.fingerprint}`, record.seq);
    else if (record.name === ORIGINAL_MESSAGE) this.#put(`original/${record.about}`, record.seq);
  }

  findMessage(fingerprint: string): number | undefined {
    return this.#get(`message/${fingerprint}`);
  }

  /** The seq of the evidence that holds that message. */
  findOriginal(message: number): number | undefined {
    return this.#get(`original/${message}`);
  }

  stray(order: TrackedOrder): void {
    this.#trace(order);
  }

  earning(earning: Earning): void {
    const { agent, tradeId, at, seq, name } = earning;
    this.#file(earningsOf(agent, tradeId !== undefined), [at, seq, name], earning);
  }

  /** By their time. Those of fills are apart from the rest, which they far outnumber. */
  earnings(agent: string, ofFills: boolean, stretch: Stretch): Generator<Earning> {
    return this.#scan(earningsOf(agent, ofFills), stretch);
  }

  /** Newest first. */
  outsideCloses(agent: string): Generator<OutsideClose> {
    return this.#scan(`closes/${agent}/`, { reverse: true });
  }

  findRequest(seq: number): AnyRequest | undefined {
    return this.#get(`request/${padded(seq)}`);
  }

  /** The seq of the last finished request to have carried that one on. */
  findLatest(first: number): number | undefined {
    return this.#get(`latest/${first}`);
  }

  /** The seq of the last finished exit that was given with that entry. */
  findExit(entry: number): number | undefined {
    return this.#get(`exit/${entry}`);
  }

  findNamed(kind: NameKind, agent: string, name: string): number | undefined {
    return this.#get(`${kind}/${agent}/${name}`);
  }

  findTakenBack(clientOrderId: string): number | undefined {
    return this.#get(`taken/${clientOrderId}`);
  }

  findOrder(symbol: string, orderId: string): OrderTrace | undefined {
    return this.#get(`order/${symbol}/${padded(orderId)}`);
  }

  /** Finished order requests, newest first. */
  requests(): IteratorObject<OrderRequest, undefined> {
    return this.#scan<AnyRequest>("request/", { reverse: true }).filter(isOrderRequest);
  }

  /** A symbol's finished orders from that id up, or with no id from the newest down. */
  orders(symbol: string, fromOrderId?: string): Generator<OrderTrace> {
    return this.#scan(`order/${symbol}/`, {
      from: fromOrderId,
      reverse: fromOrderId === undefined,
    });
  }

  /** The seqs of the finished requests that are filed there. One may come more than once. */
  filed(shelf: Shelf, stretch: Stretch): Generator<number> {
    return this.#scan(shelf, stretch);
  }

  /** What is unsaved now. Calling the result commits that, with `more`, in one step. */
  prepareSave(more: ReadonlyMap<string, string>): () => void {
    const saving = new Map(this.#unsaved);
    return () => {
      this.store.commit(new Map([...saving, ...more]));
      for (const [key, value] of saving) {
        if (this.#unsaved.get(key) === value) this.#unsaved.delete(key);
      }
      for (const [prefix, keys] of this.#unsavedUnder) {
        this.#unsavedUnder.set(prefix, keys.intersection(this.#unsaved));
      }
    };
  }

  #trace({ closed, ...order }: TrackedOrder, agent?: string): void {
    const { terms, orderId, updatedAt, authorisation } = order;
    if (closed) this.#file(`closes/${closed.agent}/`, [closed.seq], { ...closed, order });
    const trace: OrderTrace = { updatedAt, authorisation, agent };
    this.#file(`order/${terms.symbol}/`, [orderId], trace);
  }

  #file(prefix: string, position: readonly (string | number)[], value: unknown): void {
    const key = prefix + position.map(padded).join("/");
    this.#put(key, value);
    this.#unsavedUnder.getOrInsertComputed(prefix, () => new Set()).add(key);
  }

  #put(key: string, value: unknown): void {
    this.#unsaved.set(key, encodeState(value));
  }

  #get<Value>(key: string): Value | undefined {
    const text = this.#unsaved.get(key) ?? this.store.get(key);
    return text === undefined ? undefined : decodeState<Value>(text);
  }

  *#scan<Value>(prefix: string, stretch: Stretch): Generator<Value> {
    const { reverse } = stretch;
    const page = { limit: ROWS_PER_READ, reverse };
    let from = prefix + padded(stretch.from ?? 0);
    let through = prefix + (stretch.through === undefined ? "" : padded(stretch.through)) + AFTER;
    let given: string | undefined;
    while (true) {
      const keys = [...this.#unsavedUnder.get(prefix) ?? []]
        .filter((key) => from <= key && key <= through).sort();
      const unsaved = (reverse ? keys.slice(-ROWS_PER_READ) : keys.slice(0, ROWS_PER_READ))
        .map((key): [string, string] => [key, this.#unsaved.get(key) ?? ""]);
      const merged = new Map([...this.store.range(from, through, page), ...unsaved]);
      const rows = pageOf([...merged], page).filter(([key]) => key !== given);
      for (const [, text] of rows) yield decodeState<Value>(text);
      given = rows.at(-1)?.[0];
      if (given === undefined) return;
      if (reverse) through = given;
      else from = given;
    }
  }
}

function earningsOf(agent: string, ofFills: boolean): string {
  return `earnings-${ofFills ? "of-fills" : "other"}/${agent}/`;
}

function padded(id: string | number): string {
  return String(id).padStart(ID_DIGITS, "0");
}
