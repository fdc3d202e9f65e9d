// Cancels at the exchange with no server and no lock. It only reads the log, and never places an
// order, so it can run beside a server that is stuck.

import { basename, dirname } from "node:path";
import {
  describeTerms,
  messageOf,
  type ObservedOrder,
  systemClock,
  type Terms,
} from "../../../exchange/mod.ts";
import { within } from "../../../exchange/ports/within.ts";
import { SystemNetwork } from "../../../exchange/system/system_network.ts";
import { OWNER } from "../../../recon/book/trading/order_request.ts";
import { orderKey } from "../../../recon/book/trading/orders.ts";
import { LogReader } from "../../../recon/log/log_reader.ts";
import { readOnlyDisk } from "../../../recon/log/system_disk.ts";
import { readStamp, Stamper } from "../../../recon/records/stamp.ts";
import { type Fields, isFields } from "../../audit/fields.ts";
import { linesOf } from "../../host/data/directory_venue.ts";
import type { StopRequest } from "../../host/data/stop_requests.ts";
import { type ClientKind, openClient } from "../../host/trading/open_client.ts";
import { UsageError } from "../../host/usage_error.ts";
import type { Workplace } from "../../host/workplace.ts";
import type { CancelledAll } from "../../owner/bond_operations.ts";
import { termsInProse } from "../../report/describe_record.ts";

const PATIENCE_MS = 4_000;
const SECOND_LOOK_MS = 1_000;
const SEARCHED_RECORDS = 50_000;
const NOT_THIS_LOGS = "it is not in this log, and the tag secret is not this log's either";

export interface Product {
  readonly client: ClientKind;
  /** Whether one of bonded's orders with these terms can only reduce a position. */
  isExit(terms: Terms): boolean;
}

/** What the log says of an order. Only its mandate's hash is known if its own line is lost. */
interface Logged {
  readonly agent?: string;
  readonly mandateHash?: string;
  readonly purpose?: string;
}

/** One authorisation's open orders: one, or the legs of a list. A cancel of any ends them all. */
interface Open extends Logged {
  readonly seq: number;
  readonly first: ObservedOrder;
  readonly exit: boolean;
  readonly stop: ObservedOrder | undefined;
}

export async function cancelAt(
  product: Product,
  { data, settings }: Workplace,
  request: StopRequest,
): Promise<Omit<CancelledAll, "rejected">> {
  using opened = new DisposableStack();
  const network = opened.adopt(new SystemNetwork(), (it) => it.close());
  const exchange = opened.adopt(
    openClient(product.client, settings(), network),
    (it) => it.close(),
  );
  const stamper = new Stamper(settings().hmacSecret ?? "");
  const inTime = <T>(work: () => Promise<T>) => within(systemClock, PATIENCE_MS, undefined, work);
  let listed: ObservedOrder[];
  try {
    listed = [...await inTime(() => exchange.openOrders())];
  } catch (error) {
    const message = `the exchange did not list the open orders: ${messageOf(error)}`;
    const none = { stopsRemoved: [], stopsKept: [], otherOpenOrders: [] };
    return { cancelled: 0, failed: [{ message }], ...none };
  }

  const stamped = ours(product, data.log, listed);
  // With the secret, the key may have been changed too, and these may be another account's orders.
  const hasChanged = await hasOtherSecret(
    data.log,
    stamper,
    () => inTime(() => exchange.account()),
  );
  const doubtful = stamped.filter(({ agent }) => hasChanged && agent === undefined);
  const open = stamped.filter((one) => !doubtful.includes(one));
  const due = open.filter((one) => isDue(one, request));
  const results = await Promise.all(due.map(async (one) => {
    const { seq, first, mandateHash = "" } = one;
    // By this id a server knows the cancel for bonded's, though it has no record of it.
    const cancelId = stamper.cancel(mandateHash, seq);
    // The terms say in which of the exchange's books it rests.
    const { orderId, terms } = first;
    const cancellation = { symbol: terms.symbol, order: { orderId }, cancelId, terms };
    const result = await inTime(() => exchange.cancel(cancellation))
      .catch((error) => ({ outcome: "unknown", cause: messageOf(error) } as const));
    return { one, result };
  }));
  // A cancel is also refused if the order has just filled, or a slow server has cancelled it.
  const stillListed = results.some(({ result }) => result.outcome === "refused")
    ? await within(systemClock, SECOND_LOOK_MS, undefined, () => exchange.openOrders())
      .catch(() => listed)
    : listed;
  const left = results.flatMap(({ one, result }) => {
    const { clientOrderId } = one.first;
    const isListed = stillListed.some((order) => order.clientOrderId === clientOrderId);
    if (result.outcome === "accepted" || !isListed) return [];
    return [{ one, message: result.outcome === "refused" ? result.message : result.cause }];
  });
  return {
    cancelled: results.filter(({ result }) => result.outcome === "accepted").length,
    failed: [...left, ...doubtful.map((one) => ({ one, message: NOT_THIS_LOGS }))]
      .map(({ one, message }) => ({ clientOrderId: one.first.clientOrderId, message })),
    stopsRemoved: due.filter((one) => left.every((open) => open.one !== one)).flatMap(namedStop),
    stopsKept: open.filter(isKept).flatMap(namedStop),
    otherOpenOrders: listed.filter(({ clientOrderId }) => !readStamp(clientOrderId))
      .map(({ orderId, clientOrderId, terms }) => ({
        ...{ symbol: terms.symbol, orderId, clientOrderId },
        origin: "unstamped",
        order: describeTerms(terms),
      })),
  };
}

/** Whether the tag secret is not the log's. It throws if the account is not the log's either. */
async function hasOtherSecret(
  log: string,
  { keyId }: Stamper,
  account: () => Promise<{ uid: string }>,
): Promise<boolean> {
  const started = parsed(linesOf(log).find((line) => line.includes('"tagKeyId":"')) ?? "");
  if (!isFields(started) || started.tagKeyId === keyId) return false;
  const { uid } = await account();
  if (uid === started.uid) return true;
  throw new UsageError(
    `Nothing was cancelled: this log belongs to account ${started.uid}, but the settings lead to ${uid}`,
    "Use that account's key",
  );
}

function isDue(open: Open, { entries, agent, symbol = "" }: StopRequest): boolean {
  if (!entries) return !isKept(open);
  if (open.agent === OWNER || open.exit) return false;
  return open.first.terms.symbol.startsWith(symbol) && (agent ?? open.agent) === open.agent;
}

/** A stop whose record cannot be read may be bonded's own, and so it stays too. */
function isKept({ purpose, agent, stop }: Open): boolean {
  return purpose === "stop" || purpose === "sale" || (agent === undefined && stop !== undefined);
}

function namedStop({ agent = "an unknown agent", stop }: Open) {
  return stop ? [{ agent, order: termsInProse(stop.terms) }] : [];
}

function ours({ isExit }: Product, log: string, orders: readonly ObservedOrder[]): Open[] {
  // A sale that waits for its entry to fill is cancelled with that entry.
  const stamped = orders.filter(({ status }) => status !== "PENDING_NEW").flatMap((order) => {
    const stamp = readStamp(order.clientOrderId);
    return stamp ? [{ ...stamp, order }] : [];
  });
  // After a restore, a stamp of the lost log may name the same seq as a new one.
  const lists = [...Map.groupBy(stamped, ({ seq, order }) => `${seq} ${order.createdAt}`).values()];
  const lookUp = lookerIn(log, stamped);
  return lists.flatMap((legs) =>
    legs.slice(0, 1).map(({ seq, mandatePrefix, order: first }) => ({
      ...{ seq, first, exit: isExit(first.terms), ...lookUp(first, mandatePrefix) },
      stop: legs.map(({ order }) => order)
        .find(({ terms }) => isExit(terms) && terms.type.startsWith("STOP_LOSS")),
    }))
  );
}

/** A damaged line stops the usual search. Then every line is tried, and the bad ones passed over. */
function lookerIn(
  log: string,
  stamped: readonly { seq: number; order: ObservedOrder }[],
): (order: ObservedOrder, mandatePrefix: string) => Logged {
  const [records, hashes] = [new Map<unknown, Logged>(), new Set<string>()];
  const seqs = new Set(stamped.map(({ seq }) => seq));
  const recordOf = ({ clientOrderId, orderId, terms }: ObservedOrder) =>
    records.get(clientOrderId) ?? records.get(orderKey(terms.symbol, orderId));
  const note = (record: unknown): void => {
    if (!isFields(record)) return;
    const hash = record.type === "mandate" ? record.hash : record.mandateHash;
    if (typeof hash === "string") hashes.add(hash);
    if (record.type !== "taken_back" && !seqs.has(Number(record.seq))) return;
    const logged = record.type === "owner_order" ? { agent: OWNER } : record as Logged;
    for (const name of ordersOf(record)) records.set(name, logged);
  };
  try {
    using opened = new DisposableStack();
    const file = opened.adopt(readOnlyDisk(dirname(log)).open(basename(log)), (it) => it.close());
    const reader = new LogReader(file);
    for (const seq of seqs) note(reader.read(seq));
    // The stamp of an order that was taken back names a record of the log that was lost.
    if (!stamped.every(({ order }) => recordOf(order))) {
      reader.before(Infinity).take(SEARCHED_RECORDS).forEach(note);
    }
  } catch {
    for (const line of linesOf(log)) {
      note(/"(mandate|authorisation)":\{|"taken_back"/.test(line) && parsed(line));
    }
  }
  return (order, mandatePrefix) => {
    const { agent, purpose } = recordOf(order) ?? {};
    const mandateHash = hashes.values().find((hash) => hash.startsWith(mandatePrefix));
    return { agent, purpose, mandateHash: mandateHash ?? mandatePrefix };
  };
}

/** By their client ids, or if they were taken back, by the exchange's. */
function ordersOf({ authorisation, order, orderIds }: Fields): unknown[] {
  if (Array.isArray(orderIds) && isFields(order) && isFields(order.intent)) {
    const { symbol } = order.intent;
    return orderIds.map((id) => orderKey(String(symbol), String(id)));
  }
  const legs = isFields(authorisation) ? authorisation.legs : undefined;
  return Array.isArray(legs) ? legs.filter(isFields).map((leg) => leg.clientOrderId) : [];
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
