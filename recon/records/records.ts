import * as z from "zod";
import { VENUE_KINDS } from "../../dsl/ast/venues.ts";
import { mandateSchema } from "../../dsl/mod.ts";
import {
  decimalSchema as decimal,
  ENVIRONMENTS,
  messageOf,
  SUI_NETWORKS,
} from "../../exchange/mod.ts";
import { exchangeOrder, record, seq, stocktake, text, time } from "./fields.ts";
import { startedKindSchema, VENUE_RECORDS } from "./venues.ts";

// The lines that any log can hold, joined with each venue's own into one schema.

export const LOG_FORMAT = 1;

const FINDING_OUTCOMES = [
  ...["MISMATCHED", "FOREIGN", "FORGED", "UNKNOWN_AUTHENTIC"] as const,
  // These two burn nothing. The exchange closed a position, or someone changed its margin.
  ...["FORCED", "RECONFIGURED"] as const,
] as const;

/** The name of the evidence that holds a message as it came. */
export const ORIGINAL_MESSAGE = "original message";

const ofTheLog = [
  record("genesis", { format: z.literal(LOG_FORMAT) }),
  /** A server reached the exchange. `tagKeyId` identifies the tag secret without revealing it. */
  record("started", {
    uid: text,
    environment: z.enum(ENVIRONMENTS),
    endpoint: text,
    simulator: z.boolean(),
    kind: startedKindSchema,
    /** For a wallet, whose `uid` is its address. Its mainnet is the environment `prod`. */
    chainId: text.optional(),
    tagKeyId: text,
  }),
  record("stopped", {}),
  /** From here on the venue's book is folded, and its requests are judged, by this version. */
  record("rules", { venue: z.enum(VENUE_KINDS), version: z.int().min(2) }),
  /** A signed note over all the lines before this one. */
  record("checkpoint", { note: text }),
  /** An unfinished last line was moved to `file`. */
  record("torn", { bytes: z.number(), file: text }),
  /** This many records that had been durable were missing from the end. */
  record("cut", { records: z.number() }),
  /** The exchange's clock less the local one, so that records written offline can be dated. */
  record("clock", { offsetMs: z.number() }),
  /** The exchange asked for silence until then, by the local clock. */
  record("backoff", { until: time }),
] as const;

const ofTheOwner = [
  record("mandate", {
    hash: text,
    text,
    mandate: mandateSchema,
    /** The open entries that it would refuse, which are to be cancelled. */
    cancels: z.array(z.object({ authorisation: seq, reason: text })).optional(),
  }),
  record("mandate_revoked", { hash: text }),
  /** During a `manual` halt, outside orders are the owner's. */
  record("halt", { manual: z.boolean(), reason: text }),
  /** Entries are denied until `resume`. Exits go on, and nothing outside is excused. */
  record("entries_halt", { reason: text }),
  record("resume", { resetPeak: z.boolean() }),
  /** Orders that the log has lost, and whose tags verify, are taken back as the `heir`'s. */
  record("rebond", { reason: text, heir: text.optional() }),
  /** Credentials derive from the `nonce` and a key that is not in the log. `rotated`: only they are new. */
  record("agent_added", { agent: text, nonce: text, rotated: z.literal(true).optional() }),
  record("agent_revoked", { agent: text }),
  /** The end of a held order, whose decision is `held`. A fresh decision follows an approval. */
  record("approval", {
    held: seq,
    outcome: z.enum(["approved", "rejected", "expired", "withdrawn"]),
    reason: text.optional(),
  }),
  /** A document sealed for the record `about`. `sealedHash` is the hash of its encrypted file. */
  record("evidence", {
    about: seq,
    name: text,
    sha256: text,
    bytes: z.number(),
    sealedHash: text,
    keyId: text,
  }),
  record("evidence_key", { keyId: text }),
  /** What a message says for certain. `fingerprint` is a keyed hash, by which a repeat is known. */
  record("message", {
    fingerprint: text,
    kind: z.enum(["instruction", "debit alert", "credit alert", "invoice", "unrecognised"]),
    amount: decimal.optional(),
    token: text.optional(),
    counterparty: text.optional(),
    purpose: text.optional(),
  }),
] as const;

const ofTheGate = [
  /** The order certainly was not placed, and its authorisation lapses. No `code`: it never left. */
  record("refused", { authorisation: seq, code: z.number().optional(), message: text }),
  record("unknown", { authorisation: seq, cause: text }),
  /** Lookups found nothing after the order's receive window had passed. */
  record("absent", { authorisation: seq }),
] as const;

const ofTheAccount = [
  /** The first bond. Orders created up to `at` are its baseline. */
  record("opening", stocktake),
  /** A deposit, withdrawal or transfer. With no `evidence`, a rise that was only seen afterwards. */
  record("transfer", {
    asset: text,
    delta: decimal,
    price: decimal.optional(),
    at: time,
    /** For a rise that was only seen afterwards: when the balances were last known to be right. */
    since: time.optional(),
    evidence: text.optional(),
  }),
] as const;

const ofTheReconciler = [
  record("finding", {
    ...exchangeOrder,
    outcome: z.enum(FINDING_OUTCOMES),
    clientOrderId: text,
    explanation: text,
    /** The exchange's JSON, verbatim. */
    evidence: text,
    undetermined: z.array(text),
    /** False also for an order that predates the present bond. */
    burns: z.boolean(),
  }),
  /** The burn marker outlived its finding, so the log has been cut. */
  record("burn_restored", { burn: text }),
  /** A fall in a balance that no fill, fee or transfer accounts for. */
  record("unexplained", {
    asset: text,
    delta: decimal,
    at: time,
    /** When the balances were last known to be right. */
    since: time.optional(),
    halts: z.boolean(),
    /** What it was worth, if it did not halt only because it was small. */
    toleratedUsd: decimal.optional(),
  }),
  /** `stream` is a period with no gap: it extends every symbol that was checked within it. */
  record("coverage", {
    state: z.enum(["FULL", "PARTIAL", "LOST"]),
    reason: text.optional(),
    stream: z.object({ from: time, through: time }).optional(),
  }),
] as const;

const ofAnchors = [
  /** An unsigned transaction that carries the hash of that checkpoint. It is durable before it is sent. */
  record("anchor", {
    checkpoint: seq,
    network: z.enum(SUI_NETWORKS),
    simulator: z.boolean(),
    address: text,
    digest: text,
    bytes: text,
    lastEpoch: z.number(),
  }),
  record("anchored", { anchor: seq, suiCheckpoint: z.number(), at: time }),
  record("anchor_failed", { anchor: seq, reason: text }),
  /** The sealed file of the evidence `document` is on Walrus, until its `endEpoch` begins. */
  record("evidence_stored", {
    document: seq,
    blobId: text,
    endEpoch: z.number(),
    /** From then on its end may be near. */
    renewAt: time.optional(),
  }),
  record("evidence_skipped", { document: seq, reason: text }),
] as const;

/** One of those, before the journal numbers and dates it. */
export const anchorEntrySchema = z.union(
  ofAnchors.map((schema: z.ZodObject) => schema.omit({ seq: true, ts: true })),
) as z.ZodType as z.ZodType<Entry<z.output<typeof ofAnchors[number]>["type"]>>;

export const recordSchema = z.discriminatedUnion("type", [
  ...ofTheLog,
  ...ofTheOwner,
  ...ofTheGate,
  ...ofTheAccount,
  ...ofTheReconciler,
  ...ofAnchors,
  // Venues that take orders share types, and a union may list each only once.
  ...new Set(Object.values(VENUE_RECORDS).flat()),
]);

export type LogRecord = z.output<typeof recordSchema>;
export type RecordOf<Type extends LogRecord["type"]> = Extract<LogRecord, { type: Type }>;

/** A record before the journal numbers and dates it. */
export type Entry<Type extends LogRecord["type"] = LogRecord["type"]> = Type extends unknown
  ? Omit<RecordOf<Type>, "seq" | "ts">
  : never;

/** Checks a parsed line and gives it its types. */
export function readRecord(json: unknown): LogRecord {
  const result = recordSchema.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new SyntaxError(
    `it is no record of log format ${LOG_FORMAT} (${issue?.path.join(".")}: ${issue?.message})`,
  );
}

/** Throws unless a restart could read the record back. `facts` may hold anything, so are skipped. */
export function requireReadable(record: { readonly type: string }): void {
  try {
    readRecord(JSON.parse(JSON.stringify({ ...record, facts: undefined })));
  } catch (cause) {
    throw new TypeError(`Cannot log a "${record.type}" record: ${messageOf(cause)}`, { cause });
  }
}
