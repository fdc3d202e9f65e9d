import { Decimal, isDollar, isFinal } from "../../exchange/mod.ts";
import { onlyReduces } from "../../exchange/values/contract.ts";
import { stopRuleFor } from "../../gate/trading/protection/stop_rule.ts";
import {
  isBondeds,
  isWaiting,
  type Leg,
  type OrderRequest,
} from "../../recon/book/trading/order_request.ts";
import type { Book, Journal, LogRecord, RecordOf } from "../../recon/mod.ts";
import { requestByOrderId } from "../../recon/trading/lookups.ts";
import { describeRecord, termsInProse } from "../report/describe_record.ts";
import type { News } from "./alert.ts";
import type { Memory } from "./memory.ts";
import { isIdle, noteBare } from "./protection_news.ts";

const REMEMBERED_STOPS = 200;

type Told = Pick<Memory, "toldFired" | "toldBare" | "offPeg">;

/** What a record says of a stop, a peg or a holding. What must not be told twice goes into `told`. */
export function positionNews(record: LogRecord, journal: Journal, told: Told): News[] {
  switch (record.type) {
    case "order":
    case "outside_cancel":
    case "vanished": {
      const request = requestByOrderId(journal, record.symbol, record.orderId);
      const stop = request?.legs.find(({ terms }) => terms.type.startsWith("STOP_LOSS"));
      // A stop that waits for its entry has protected nothing yet, and ends with that entry.
      if (!request || !stop || isWaiting(request)) return [];
      // An entry into a contract may have a trigger too, but it protects nothing.
      if (request.order.margin) return [];
      return stopNews(record, { request, stop, book: journal.book }, told);
    }
    case "mark":
      return Object.entries(record.prices).filter(([asset]) => isDollar(asset))
        .flatMap(([asset, price]) => pegNews(asset, price, told));
    case "delisted":
      return [news(`delisted_${record.asset}`, "A holding is written off", describeRecord(record))];
    default:
      return [];
  }
}

function stopNews(
  record: RecordOf<"order" | "outside_cancel" | "vanished">,
  { request, stop, book }: { request: OrderRequest; stop: Leg; book: Book },
  told: Told,
): News[] {
  const onContract = onlyReduces(stop.terms);
  // A sale of coins has `legs` where bonded has put the mandate's stop into it.
  const whose = isBondeds(request) || (request.order.legs && !onContract)
    ? "bonded's stop for"
    : "The stop of";
  const named = `${whose} ${request.agent}, ${termsInProse(stop.bound?.terms ?? stop.terms)},`;
  // A contract's stop fires by becoming another order, which then has its news.
  const isStop = [stop.bound?.orderId, request.legs.at(-1)?.firedAs].includes(record.orderId);
  const gone = (how: string): News[] =>
    isStop && !(onContract && isIdle(request, book))
      ? [news("stop_gone", "A stop is gone", `${named} ${how}. ${sequel(request, book, told)}`)]
      : [];
  if (record.type === "vanished") return gone("vanished: the exchange no longer knows it");
  if (record.type === "outside_cancel") return gone("was cancelled by someone else");
  // What bonded or the agent has cancelled, to move it or for good, is no news.
  if (request.cancelling && record.filled.isZero()) return [];

  if (record.status === "TRIGGERED") return [];

  const target = onContract ? undefined : request.legs.find((leg) => leg !== stop)?.bound;
  if (isStop && wasEnded(record.status)) {
    // An OCO's stop also expires when its target trades, and then nothing is lost.
    if (target !== undefined && !wasEnded(target.status)) return [];
    const subject = record.orderId === stop.bound?.orderId ? "" : "fired, but its order ";
    return gone(`${subject}is ${record.status}${record.reason ? ` (${record.reason})` : ""}`);
  }
  // A stop-limit may fire and rest. In an OCO that shows as the target's end.
  const fired = isStop
    ? record.filled.isPositive() ||
      (record.orderId !== stop.bound?.orderId && record.terms.price !== undefined)
    : wasEnded(record.status) && !isFinal(stop.bound?.status ?? "NEW");
  if (!fired || told.toldFired.includes(request.seq)) return [];
  told.toldFired = [...told.toldFired, request.seq].slice(-REMEMBERED_STOPS);
  const filled = isStop ? `${record.filled.format()} has` : "nothing has";
  return [news("stop_fired", "A stop fired", `${named} fired, and so far ${filled} filled.`)];
}

/** What becomes of a position that has lost a stop. */
function sequel({ agent, order }: OrderRequest, { trading }: Book, told: Told): string {
  const holder = { agent, asset: order.gives.asset };
  const { protection } = trading;
  if (!stopRuleFor(protection.adopted?.mandate, trading, agent, holder.asset)) {
    return "It protects nothing now.";
  }
  noteBare(told, holder);
  return protection.isLeftToOwner(holder)
    ? "You are trading by hand, so the position has no stop until `bonded resume`."
    : `bonded puts the mandate's stop back, or ${
      onlyReduces(order.intent) ? "closes the position" : "sells"
    } if the price is past it.`;
}

/** By the exchange, and neither by a fill nor by a cancel. */
function wasEnded(status: string): boolean {
  return isFinal(status) && status !== "FILLED" && status !== "CANCELED";
}

function pegNews(asset: string, price: Decimal, told: Told): News[] {
  const off = !price.equals(Decimal.ONE);
  if (off === told.offPeg.includes(asset)) return [];
  told.offPeg = off ? [...told.offPeg, asset] : told.offPeg.filter((one) => one !== asset);
  const [title, text] = off
    ? ["A dollar coin is off its peg", `${asset} is at ${price.format()} USD, and is valued so.`]
    : ["A dollar coin is back on its peg", `${asset} counts as a dollar again.`];
  return [news(`peg_${asset}`, title, text)];
}

function news(topic: string, title: string, text: string): News {
  return { kind: "limit", topic, title, text };
}
