import { DEFAULT_VENUE, VENUE_WORDS } from "../../dsl/ast/venues.ts";
import { type Decimal, describePayment } from "../../exchange/mod.ts";
import { onlyReduces } from "../../exchange/values/contract.ts";
import { type AnyTerms, nextOf } from "../../exchange/values/order.ts";
import { type LogRecord, type RecordOf, recordSchema } from "../../recon/records/records.ts";
import { placeOf } from "./anchor_status.ts";
import { describeMessage } from "./describe_message.ts";
import { CONTRACT_SENTENCES } from "./trading/describe_contracts.ts";
import { counted, nameOfFound } from "./wording.ts";

const NAMED_ITEMS = 5;
const MAX_QUOTED_CHARACTERS = 200;

type Sentences = { readonly [Type in LogRecord["type"]]: (record: RecordOf<Type>) => string };

const SENTENCES: Sentences = {
  genesis: ({ format }) => `The log begins, in format ${format}`,
  started: ({ kind = DEFAULT_VENUE, uid, environment, endpoint, simulator }) =>
    `Started on ${VENUE_WORDS[kind].holder} ${uid} at ${endpoint} (${
      simulator ? "SIMULATOR" : environment
    })`,
  stopped: () => "Stopped",
  rules: ({ version }) => `Began to count and judge by version ${version} of the rules`,
  checkpoint: ({ seq }) => `Signed a checkpoint over ${counted(seq, "record")}`,
  torn: ({ bytes, file }) => `Moved ${counted(bytes, "byte")} of an unfinished record to ${file}`,
  cut: ({ records }) => `Found ${counted(records, "record")} CUT from the end of the log`,
  clock: ({ offsetMs }) =>
    `The exchange's clock is ${Math.abs(offsetMs)} ms ${offsetMs < 0 ? "behind" : "ahead"}`,
  backoff: ({ until }) =>
    `The exchange asked for no requests until ${timeOf(until)}, by this machine's clock`,

  mandate: ({ mandate, hash, cancels }) =>
    `Adopted the mandate ${quoted(mandate.name)} (${short(hash)})` +
    (cancels ? `, which cancels ${some(cancels.map((one) => `#${one.authorisation}`))}` : ""),
  mandate_revoked: ({ hash }) => `Revoked the mandate ${short(hash)}`,
  halt: ({ manual, reason }) =>
    `Halted${manual ? " for the owner to act by hand" : ""}: ${quoted(reason)}`,
  entries_halt: ({ reason }) => `Halted entries, and left exits open: ${quoted(reason)}`,
  resume: ({ resetPeak }) => `Resumed${resetPeak ? ", and reset the peak" : ""}`,
  rebond: ({ reason }) => `Posted a new bond: ${quoted(reason)}`,
  agent_added: ({ agent, rotated }) =>
    rotated ? `Gave the agent ${agent} new credentials` : `Added the agent ${agent}`,
  agent_revoked: ({ agent }) => `Revoked the agent ${agent}`,
  sold_by_owner: ({ amount, asset, agent }) =>
    amount.isZero()
      ? `The ${asset} that the owner sold by hand was the owner's own`
      : `Of what the owner sold by hand, ${amount.format()} ${asset} was ${
        agent === undefined ? "the agents'" : `${agent}'s`
      }`,
  fills_taken_back: ({ orders }) =>
    `Took back the fills of ${counted(orders.length, "order")} that the log had lost`,
  taken_back: ({ agent, order, orderIds }) =>
    `Took back order ${orderIds.join(" and ")} as ${agent}'s: ${termsInProse(order.intent)}`,
  assign: ({ agent, amount, asset }) => `Assigned ${amount.format()} ${asset} to ${agent}`,
  release: ({ agent, amount, asset }) => `Took ${amount.format()} ${asset} back from ${agent}`,
  approval: ({ held, outcome, reason }) =>
    `The request held at #${held} ${outcome === "expired" ? "" : "was "}${outcome}${why(reason)}`,
  evidence: ({ name, bytes, about }) =>
    `Attached ${quoted(name)} (${counted(bytes, "byte")}) to #${about}`,
  message: describeMessage,
  evidence_key: ({ keyId }) => `Began to seal evidence with the key ${keyId}`,
  evidence_stored: ({ document, blobId, endEpoch }) =>
    `Stored the sealed document of #${document} on Walrus as ${blobId}, until epoch ${endEpoch}`,
  evidence_skipped: ({ document, reason }) =>
    `The sealed document of #${document} cannot be stored on Walrus: ${reason}`,
  anchor: (anchor) =>
    `Began to anchor #${anchor.checkpoint} on ${placeOf(anchor)}, in transaction ${anchor.digest}`,
  anchored: ({ anchor, suiCheckpoint }) =>
    `The anchor of #${anchor} is in Sui checkpoint ${suiCheckpoint}`,
  anchor_failed: ({ anchor, reason }) => `The anchor of #${anchor} came to nothing: ${reason}`,

  decision: describeDecision,
  own_order: ({ agent, purpose, order, reason }) =>
    `bonded's ${
      { sale: onlyReduces(order.intent) ? "CLOSE" : "SALE", stop: "stop", agents: "order" }[purpose]
    } for ${agent}: ${termsInProse(order.intent)}. ${reason}`,
  owner_order: ({ order }) => `The OWNER ordered: ${termsInProse(order.intent)}`,
  closing: ({ agent, assets, reason }) =>
    `Began CLOSING ${agent ? `the positions of ${agent}` : "all positions"}${
      assets ? ` in ${some(assets)}` : ""
    }: ${reason}`,
  closed: ({ closing, lifted }) =>
    `The closing of #${closing} ${
      lifted ? "ends unfinished, as its limit no longer holds" : "is done"
    }`,
  limit_reached: ({ loss }) => `A limit that closes positions is reached, at ${loss.format(2)} USD`,
  unprotected: ({ agent, asset, side, reason }) =>
    `The ${side ? `${side.toLowerCase()} ` : ""}${asset} of ${agent} is UNPROTECTED. ${reason}`,
  refused: ({ authorisation, code, message }) =>
    code === undefined
      ? `The request of #${authorisation} was not sent: ${message}`
      : `The venue refused the request of #${authorisation}: ${message}`,
  unknown: ({ authorisation, cause }) =>
    `It is UNKNOWN whether the request of #${authorisation} went through: ${cause}`,
  absent: ({ authorisation }) => `The request of #${authorisation} never went through`,
  shown: ({ held, usd }) => `Showed the owner that #${held} is now worth ${usd.format(2)} USD`,
  cancel: ({ authorisation, by, reason }) =>
    `${by} asked to cancel the order of #${authorisation}${why(reason)}`,
  amend: ({ authorisation, by, quantity }) =>
    `${by} asked to lower the order of #${authorisation} to ${quantity.format()}`,
  cancel_refused: ({ authorisation, message }) =>
    `The order of #${authorisation} was not cancelled: ${message}`,

  opening: ({ balances }) =>
    `Posted the first bond${
      Object.keys(balances).length > 0 ? `, with ${amountsOf(balances, " ")}` : ""
    }`,
  pairs: ({ pairs }) => `Noted the assets of ${some(Object.keys(pairs))}`,
  order: describeOrder,
  unknown_status: ({ orderId, symbol, status }) =>
    `The exchange reports order ${orderId} on ${symbol} as ${quoted(status)}, ` +
    "a status that bonded does not know. It counts as open",
  vanished: ({ orderId, symbol }) => `The exchange no longer knows order ${orderId} on ${symbol}`,
  fill: ({ agent, side, quantity, base, price, quote, fee, feeAsset, orderId, realised }) =>
    `${agent ?? "An order that is no agent's"} ${
      side === "BUY" ? "bought" : "sold"
    } ${quantity.format()} ` +
    `${base} at ${price.format()} ${quote} (order ${orderId}, fee ${fee.format()} ${feeAsset})` +
    (realised?.isZero() === false
      ? `, ${realised.isNegative() ? "losing" : "gaining"} ${realised.abs().format()} ${quote}`
      : ""),
  mark: ({ prices }) => `Prices in dollars: ${amountsOf(prices, " at ")}`,
  past_prices: ({ asset, prices, through }) =>
    `Read ${counted(prices.length, "past price")} of ${asset}, for a gap up to ${timeOf(through)}`,
  delisted: ({ asset }) => `${asset} has no market any more, and counts as worth nothing`,
  transfer: ({ asset, delta }) =>
    `${delta.abs().format()} ${tokenName(asset)} ${
      delta.isNegative() ? "left" : "came into"
    } the account`,
  locks: ({ locked }) => `Locked by others than bonded: ${amountsOf(locked, " ")}`,

  ...CONTRACT_SENTENCES,
  finding: ({ burns, outcome, orderId, symbol, explanation }) =>
    outcome === "FORCED" || outcome === "RECONFIGURED"
      ? `${outcome}: ${explanation}`
      : `${burns ? "BURNED the bond" : "Found, from before this bond"}: ` +
        `${outcome} ${nameOfFound(symbol, orderId)}. ${explanation}`,
  burn_restored: ({ burn }) => `BURNED the bond again, as its record was cut from the log: ${burn}`,
  outside_cancel: ({ orderId, symbol }) => `Someone else cancelled order ${orderId} on ${symbol}`,
  unexplained: ({ asset, delta, halts }) =>
    `UNEXPLAINED fall of ${delta.abs().format()} ${tokenName(asset)}${
      halts ? "; agents are halted" : ""
    }`,
  reset: ({ explanation }) => `Halted, and counted the account afresh: ${explanation}`,
  coverage: ({ state, reason }) =>
    `Coverage is ${state}${
      reason
        ? `: ${reason}`
        : state === "PARTIAL"
        ? ": the stream is up, and history is being read"
        : ""
    }`,
  sweep: ({ from }) => `Began to read every symbol that was not checked since ${timeOf(from)}`,
  checked: ({ symbols, through, uncheckable = [] }) =>
    `Checked ${some(symbols)} through ${timeOf(through)}` +
    (uncheckable.length > 0 ? `; cannot check ${some(uncheckable)}` : ""),

  payment: describePaymentDecision,
  transaction: ({ authorisation, digest }) => `Built transaction ${digest} for #${authorisation}`,
  executed: describeExecuted,
  coin: ({ asset, balance }) => `The wallet holds ${balance.format()} ${tokenName(asset)}`,
  followed: ({ checkpoint }) => `Read the wallet's history through checkpoint ${checkpoint}`,
  pruned: ({ from, through }) =>
    `Halted: the node pruned checkpoints ${from} to ${through} before they were read`,
};

const ORIGINS: Record<RecordOf<"order">["origin"], string> = {
  bonded: "Order",
  baseline: "Earlier order",
  owner: "The owner's order",
  outside: "Outside order",
  forced: "The exchange's own order",
};

const ROUTINE = new Set([
  "checkpoint",
  "clock",
  "pairs",
  "mark",
  "past_prices",
  "locks",
  "sweep",
  "checked",
  "followed",
  "income_read",
  "brackets",
  "margin",
]);

/**
 * A record in plain English, for the owner: it may state thresholds. It quotes agents and the
 * exchange, so escape it for the page or terminal that shows it.
 */
export function describeRecord(record: LogRecord): string {
  const sentence = (SENTENCES[record.type] as (record: LogRecord) => string)(record);
  return record.via === undefined ? sentence : `${sentence} (via ${record.via})`;
}

/** The same for a line that was only parsed, and may be of another format. */
export function describeStored(json: unknown): string {
  const { data } = recordSchema.safeParse(json);
  return data ? describeRecord(data) : "A record that this release of bonded cannot put into words";
}

/** Bookkeeping that recurs by the minute, and would bury the rest of a feed. */
export function isRoutine(record: Readonly<Record<string, unknown>>): boolean {
  const { type, state, reason, stream } = record;
  if (type === "coverage") return state === "FULL" && reason === undefined && stream !== undefined;
  return ROUTINE.has(String(type));
}

/** "buy 0.5 ETHUSDT at 2,000 (limit, GTC)" */
export function termsInProse(terms: AnyTerms): string {
  const { side, symbol, type, quantity, quoteOrderQty, price, stopPrice, stopLimitPrice } = terms;
  const next = nextOf(terms);
  const notes = [
    type === "OCO" ? type : type.toLowerCase().replaceAll("_", " "),
    stopPrice && `stop ${stopPrice.format()}`,
    stopLimitPrice && `stop limit ${stopLimitPrice.format()}`,
    terms.trailingDelta && `trailing ${terms.trailingDelta / 100}%`,
    terms.timeInForce,
    terms.reduceOnly && "reduce-only",
    terms.closePosition && "for the whole position",
    terms.positionSide && `${terms.positionSide.toLowerCase()} side`,
    terms.stopLoss && `stop loss ${terms.stopLoss.format()}`,
    terms.takeProfit && `take profit ${terms.takeProfit.format()}`,
    terms.profit && `take profit ${terms.profit.stopPrice.format()}`,
    ...terms.handling?.legs.map(({ icebergQty }) =>
      icebergQty && `showing ${icebergQty.format()}`
    ) ?? [],
    next && `then ${termsInProse(next)}`,
  ];
  return [
    side.toLowerCase(),
    quantity?.format(),
    symbol,
    quoteOrderQty && `for ${quoteOrderQty.format()}`,
    price && `at ${price.format()}`,
    `(${notes.filter(Boolean).join(", ")})`,
  ].filter(Boolean).join(" ");
}

function describeDecision(record: RecordOf<"decision">): string {
  const { agent, intent, verdict, explanation, authorisation, approved } = record;
  const said = record.reason ? ` Its reason: ${quoted(record.reason)}` : "";
  const after = record.sequelTo === undefined ? "" : `, after the fill of #${record.sequelTo}`;
  const asked = `${agent}: ${termsInProse(intent)}${after}`;
  if (verdict.outcome === "DENY") {
    return `DENIED ${asked}, by ${verdict.breach.clause}. ${explanation}${said}`;
  }
  if (!authorisation) return `HELD for approval ${asked}. ${explanation}${said}`;
  const { order: { intent: sized }, downsizedBy, warnings = [] } = verdict;
  const notes = [
    asked,
    downsizedBy &&
    `cut by ${downsizedBy.clause} to ${(sized.quantity ?? sized.quoteOrderQty)?.format()}`,
    approved !== undefined && `approved from #${approved}`,
    ...warnings.map(({ clause }) => `warned by ${clause}`),
  ];
  return `ALLOWED ${notes.filter(Boolean).join(", ")}. ${explanation}${said}`;
}

/** A coin type is too long to read, and anyone can make one that ends in USDC: show both ends. */
function tokenName(asset: string): string {
  return asset.replace(/^(0x[\da-f]{4})[\da-f]{56}([\da-f]{4})::/, "$1…$2::");
}

function describePaymentDecision(record: RecordOf<"payment">): string {
  const { agent, intent, verdict, explanation, reason, approved } = record;
  const asked = `${agent}: ${describePayment(intent)}`;
  const opening = verdict.outcome === "DENY"
    ? `DENIED ${asked}, by ${verdict.breach.clause}`
    : verdict.outcome === "ASK"
    ? `HELD for approval ${asked}`
    : `ALLOWED ${agent}: ${describePayment(verdict.payment)}` +
      (approved === undefined ? "" : `, approved from #${approved}`);
  return `${opening}. ${explanation}${reason ? ` Its reason: ${quoted(reason)}` : ""}`;
}

function describeExecuted(record: RecordOf<"executed">): string {
  const { digest, origin, authorised, failure, gas, changes } = record;
  const cost = `${gas.format()} SUI of gas`;
  if (authorised === undefined) {
    const whose = origin === "owner" ? "The owner's" : "Outside";
    const moved = Object.entries(changes).map(([asset, by]) =>
      `${by.format()} ${tokenName(asset)}`
    );
    return `${whose} transaction ${digest} ${failure ? "FAILED on chain" : "executed"}: ${
      some(moved)
    }`;
  }
  const { seq, agent, payment } = authorised;
  return failure === undefined
    ? `${agent} paid ${describePayment(payment)} (#${seq}, transaction ${digest}, ${cost})`
    : `The payment of #${seq} FAILED on chain, and cost ${cost} (transaction ${digest}): ${failure}`;
}

function describeOrder(record: RecordOf<"order">): string {
  const { origin, orderId, authorisation, status, filled, terms } = record;
  const whose = authorisation === undefined ? "" : ` of #${authorisation}`;
  const cause = record.reason === undefined ? "" : ` (${record.reason})`;
  const part = filled.isPositive() && status !== "FILLED" ? `, ${filled.format()} filled` : "";
  return `${ORIGINS[origin]} ${orderId}${whose} is ${status}${cause}${part}: ${
    termsInProse(terms)
  }`;
}

function amountsOf(amounts: Record<string, Decimal>, between: string): string {
  return some(Object.entries(amounts).map(([asset, one]) => asset + between + one.format()));
}

function some(items: readonly string[]): string {
  const more = items.length - NAMED_ITEMS;
  return (items.slice(0, NAMED_ITEMS).join(", ") || "nothing") +
    (more > 0 ? ` and ${more} more` : "");
}

/** In quotes, so that an agent's words cannot pass for bonded's. */
function quoted(text: string): string {
  const cut = text.length > MAX_QUOTED_CHARACTERS
    ? `${text.slice(0, MAX_QUOTED_CHARACTERS)}…`
    : text;
  return JSON.stringify(cut.toWellFormed());
}

function why(reason: string | undefined): string {
  return reason ? `: ${quoted(reason)}` : "";
}

function short(hash: string): string {
  return hash.slice(0, 8);
}

function timeOf(unixMs: number): string {
  return new Date(unixMs).toJSON() ?? String(unixMs);
}
