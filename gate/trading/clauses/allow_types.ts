import { type ClauseOf, listed } from "../../../dsl/mod.ts";
import type { Intent } from "../../../exchange/mod.ts";
import { type Meaning, placeOf } from "../../clauses/meaning.ts";
import type { ProposedOrder } from "../proposed_order.ts";
import { lineOf } from "../../clauses/wording.ts";

export type TypeWord = ClauseOf<"orderType">["types"][number];

/** The mandate's word for each of the exchange's order types. */
export const TYPE_WORDS: Readonly<Record<Intent["type"], TypeWord>> = {
  LIMIT: "limit",
  MARKET: "market",
  LIMIT_MAKER: "maker",
  STOP_LOSS: "stop",
  STOP_LOSS_LIMIT: "stop",
  TAKE_PROFIT: "stop",
  TAKE_PROFIT_LIMIT: "stop",
  OCO: "oco",
};

export const allowTypes: Meaning<ClauseOf<"orderType">, ProposedOrder> = {
  id: "orderType",
  notes: "The default is `limit, market`. `stop` covers stop-loss and take-profit orders, " +
    "with or without a limit price. An entry's `stopLoss` needs `stop`, and its `takeProfit` " +
    "`limit`; `oco` allows the two together. bonded's own stops need none of these.",
  exitsPass: "never",
  sentence: ({ types }) => `only ${listed(types).replace("oco", "OCO")} orders may be placed`,
  test: ({ types }) => ({ intent }) => refusedType(types, intent) === undefined,
  implies: (a, b) => a.types.every((type) => b.types.includes(type)),
  object(clause, { intent }) {
    const type = refusedType(clause.types, intent) ?? intent.type;
    const whose = type === intent.type ? "its" : intent.sequel ? "its sequel's" : "its exit's";
    return {
      breach: {
        ...placeOf(clause),
        observed: type,
        limit: clause.types.join(", "),
        retry: "changed",
      },
      owner: () =>
        `${whose} type is ${type}, and ${lineOf(clause)} allows only ${listed(clause.types)}`,
      agent: () => `the mandate does not allow ${type} orders`,
    };
  },
};

function refusedType(types: readonly TypeWord[], intent: Intent): Intent["type"] | undefined {
  const { type, stopLoss, takeProfit } = intent;
  if (!types.includes(TYPE_WORDS[type])) return type;
  const next = intent.pending ?? intent.sequel;
  if (next && !types.includes(TYPE_WORDS[next.type])) return next.type;
  if (stopLoss && takeProfit && types.includes("oco")) return undefined;
  if (stopLoss && !types.includes("stop")) return "STOP_LOSS";
  return takeProfit && !types.includes("limit") ? "LIMIT" : undefined;
}
