import { VENUE_WORDS } from "../../dsl/ast/venues.ts";
import { onlyReduces, sideClosedBy } from "../../exchange/values/contract.ts";
import { isHeldBy } from "../../recon/book/trading/history.ts";
import { isBondeds, isWaiting, type OrderRequest } from "../../recon/book/trading/order_request.ts";
import type { Book, Journal, LogRecord, RecordOf } from "../../recon/mod.ts";
import { requestByOrderId } from "../../recon/trading/lookups.ts";
import { positionInWords } from "../report/describe_position.ts";
import { describeRecord, termsInProse } from "../report/describe_record.ts";
import { saleInWords, salesUnder } from "../report/sales.ts";
import type { News } from "./alert.ts";
import type { Memory } from "./memory.ts";

type Told = Pick<Memory, "toldBare">;
/** Whether the exchange may have closed the position in that asset, though the book still has it. */
type MayBeGone = (asset: string) => boolean;

/** What a record says of a closing, or of bonded's own orders for a position. */
export function protectionNews(
  record: LogRecord,
  journal: Journal,
  told: Told,
  mayBeGone: MayBeGone,
): News[] {
  switch (record.type) {
    case "closing":
      return [
        closingNews(`begun_${record.seq}`, "Positions are being closed", describeRecord(record)),
      ];
    case "closed":
      return closedNews(record, journal, told);
    case "unprotected": {
      noteBare(told, record);
      const topic = `unprotected_${record.agent}_${record.asset}`;
      const text = `${describeRecord(record)}. A running server keeps trying.`;
      return [{ kind: "limit", topic, title: "A position is UNPROTECTED", text }];
    }
    case "order":
      return ownOrderNews(record, journal, told, mayBeGone);
    case "fill":
      // The next position's first stop is not one that is back.
      if (!journal.book.trading.holds(record.base)) forgetBare(told, { assets: [record.base] });
      return [];
    default:
      return [];
  }
}

/** The owner was told that this position lacks its stop, and so is to hear when it has one again. */
export function noteBare(told: Told, { agent, asset }: Told["toldBare"][number]): void {
  forgetBare(told, { agent, assets: [asset] });
  told.toldBare = [...told.toldBare, { agent, asset }];
}

/** The exchange ends a stop that has nothing left to reduce, and then nothing is lost. */
export function isIdle({ agent, order: { intent } }: OrderRequest, { trading }: Book): boolean {
  const entering = trading.commitments().some((one) =>
    one.agent === agent && !one.exit && one.intent.symbol === intent.symbol
  );
  return !entering &&
    !trading.positions().some((one) =>
      one.agent === agent && one.asset === intent.symbol && one.side === sideClosedBy(intent.side)
    );
}

/** Gives whether there was any such position. */
function forgetBare(told: Told, holders: Parameters<typeof isHeldBy>[0]): boolean {
  const before = told.toldBare;
  told.toldBare = before.filter((one) => !isHeldBy(holders, one));
  return told.toldBare.length < before.length;
}

function closedNews(record: RecordOf<"closed">, journal: Journal, told: Told): News[] {
  const closing = journal.read(record.closing);
  if (closing?.type !== "closing") return [];
  const sold = salesUnder(journal, closing, record.seq).map(saleInWords).join("; ") || "nothing";
  if (!record.lifted) forgetBare(told, closing);
  const title = record.lifted ? "A closing has ended unfinished" : "Positions are closed";
  const verb = VENUE_WORDS[journal.book.venue].onMargin ? "Closed" : "Sold";
  return [closingNews(`done_${closing.seq}`, title, `${describeRecord(record)}. ${verb} ${sold}.`)];
}

function ownOrderNews(
  record: RecordOf<"order">,
  journal: Journal,
  told: Told,
  mayBeGone: MayBeGone,
): News[] {
  const request = requestByOrderId(journal, record.symbol, record.orderId);
  if (request === undefined || !isBondeds(request) || isWaiting(request)) return [];
  const { agent, purpose, reason = "", order: { gives: { asset } } } = request;
  const holders = { agent, assets: [asset] };
  if (purpose === "stop") {
    const isPlaced = record.status === "NEW" && request.legs.at(-1)?.firedAs !== record.orderId;
    if (!isPlaced) return [];
    // The exchange takes a stop on a contract also for a position that it has just liquidated.
    if (onlyReduces(record.terms) && (isIdle(request, journal.book) || mayBeGone(asset))) return [];
    if (!forgetBare(told, holders)) return [];
    const text = `The ${asset} of ${agent} has bonded's stop: ${termsInProse(record.terms)}.`;
    return [{ kind: "limit", topic: "stop_back", title: "A stop is in place again", text }];
  }
  // A closing's sales are told together, at its end.
  if (record.status !== "FILLED" || reason.startsWith("Closing")) return [];
  forgetBare(told, holders);
  const side = onlyReduces(record.terms) ? sideClosedBy(record.terms.side) : undefined;
  const [sold, what] = [side ? "closed" : "sold", { agent, asset, side, quantity: record.filled }];
  const text = `bonded ${sold} ${positionInWords(what)} at the market. ${reason}.`;
  return [{ kind: "limit", topic: "stop_sold", title: `A position was ${sold} at its stop`, text }];
}

function closingNews(topic: string, title: string, text: string): News {
  return { kind: "closing", topic, title, text };
}
