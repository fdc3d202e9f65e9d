import * as z from "zod";
import { VENUE_WORDS } from "../../dsl/ast/venues.ts";
import { capitalised } from "../../dsl/mod.ts";
import { fullApprovalId } from "../../gate/requests/approvals.ts";
import type { Book, LogRecord } from "../../recon/mod.ts";
import { describeRecord } from "../report/describe_record.ts";

/** These are never paced, and no agent can bring one about at will. */
const URGENT_KINDS = ["burn", "halt", "closing", "coverage", "expiry"] as const;
export const KINDS = [
  ...URGENT_KINDS,
  "limit",
  "transfer",
  "notice",
  "approval",
  "report",
] as const;

export const alertSchema = z.object({
  /** The same each time that this alert is tried. */
  id: z.string(),
  kind: z.enum(KINDS),
  /** What it is about, for some kinds. Only alerts of one kind and topic merge. */
  topic: z.string().optional(),
  /** Always bonded's own words. */
  title: z.string(),
  /** It may quote an agent or the exchange. */
  text: z.string(),
  ts: z.string(),
  /** The record behind it, if there is one. */
  seq: z.number().optional(),
  /** How many events it stands for. The text is the latest's. */
  count: z.number(),
  /** Only to a phone: what came of a button, and the message whose place this takes. */
  reply: z.object({ tapped: z.boolean(), replaces: z.string().optional() }).optional(),
});

export type Alert = z.output<typeof alertSchema>;
export type Kind = Alert["kind"];
export type News = Pick<Alert, "kind" | "topic" | "title" | "text" | "seq" | "reply">;

export function alertOf(news: News, ts: string): Alert {
  const topic = news.topic && encodeURIComponent(news.topic);
  const parts = [news.kind, topic, Date.parse(ts), news.seq];
  return { id: parts.filter((part) => part !== undefined).join("_"), ...news, ts, count: 1 };
}

export function isUrgent(kind: Kind): boolean {
  return URGENT_KINDS.some((urgent) => urgent === kind);
}

/** What the owner should hear of a record, if anything. `burned` is the bond's state before it. */
export function newsOf(record: LogRecord, burned: boolean, book: Book): News | undefined {
  const { halted, aSent, anAct } = VENUE_WORDS[book.venue];
  const news = (kind: Kind, title: string, lead = ""): News => (
    { kind, title, text: lead + describeRecord(record) }
  );
  switch (record.type) {
    case "finding":
      if (record.outcome === "FORCED") {
        return news("halt", "The exchange has closed a position, and trading is halted");
      }
      if (record.outcome === "RECONFIGURED") {
        return news("halt", "A margin setting was changed, and entries are halted");
      }
      return record.burns && !burned
        ? news("burn", "The bond is BURNED")
        : news("notice", `${capitalised(aSent)} went around the gate`);
    case "burn_restored":
      return news("burn", "The bond is BURNED");
    case "halt":
    case "reset":
      return news("halt", halted);
    case "entries_halt":
      return news("halt", "Entries are halted");
    case "pruned":
      return news("halt", "History was pruned unread, and payments are halted");
    case "unexplained":
      return record.halts ? news("halt", halted) : news("notice", "A balance fell");
    case "transfer":
      // With a topic of its own, no arrival can merge into it and hide it.
      return record.delta.isNegative()
        ? { ...news("transfer", "Funds left"), topic: "left" }
        : news("transfer", "Funds came in");
    case "outside_cancel":
      return news("notice", "Someone else cancelled an order");
    case "unknown_status":
      return news("notice", "An order has a status that bonded does not know");
    case "cut":
      return news("notice", "The log has lost records");
    case "decision":
    case "payment":
      if (record.heldUntil === undefined) return undefined;
      return news(
        "approval",
        `${capitalised(anAct)} waits for approval`,
        `${fullApprovalId(book, { seq: record.seq, at: Date.parse(record.ts) })}: `,
      );
  }
}
