import { ExchangeError } from "../../../exchange/mod.ts";
import { RequestError } from "../../requests/request_error.ts";

/** Binance's own codes, each with the HTTP status that goes with it. */
const CODES = {
  internal: [-1000, 500],
  unavailable: [-1001, 503],
  unauthorised: [-1002, 401],
  tooMany: [-1003, 429],
  unknownOutcome: [-1007, 408],
  unsupportedOrder: [-1014, 400],
  tooManyOrders: [-1015, 429],
  unsupported: [-1020, 400],
  timestamp: [-1021, 400],
  signature: [-1022, 400],
  illegal: [-1100, 400],
  repeated: [-1101, 400],
  missing: [-1102, 400],
  unknownParameter: [-1103, 400],
  badSymbol: [-1121, 400],
  combination: [-1128, 400],
  notJson: [-1135, 400],
  /** Clients take it for an invalid order, and do not send that again. */
  orderRejected: [-2010, 400],
  cancelRejected: [-2011, 400],
  noSuchOrder: [-2013, 400],
  keyFormat: [-2014, 401],
  unknownKey: [-2015, 401],
  halfReplaced: [-2021, 409],
  notReplaced: [-2022, 400],
  subscribed: [-2035, 400],
  notSubscribed: [-2036, 400],
  amendRejected: [-2038, 400],
  tooManySubscribed: [-2042, 400],
  // Those of futures, where -2021 has another meaning.
  surplus: [-1106, 400],
  lacksMargin: [-2019, 400],
  wouldTrigger: [-2021, 400],
  badLeverage: [-4028, 400],
  sameMarginType: [-4046, 400],
  sameMode: [-4059, 400],
  wrongPositionSide: [-4061, 400],
  duplicateId: [-4116, 400],
  wrongBook: [-4120, 400],
  sameAssetMode: [-4171, 400],
  wouldTake: [-5022, 400],
  limitOnly: [-5025, 400],
  sameOrder: [-5027, 400],
} as const;

export type RefusalKind = keyof typeof CODES;

const OF_REQUEST_ERROR = {
  "invalid": "combination",
  "not-found": "noSuchOrder",
  "conflict": "orderRejected",
  // ccxt takes -2015 for a passing ban once a key has worked, and would keep trying.
  "forbidden": "unauthorised",
  "too-many": "tooMany",
} as const;

/** An error in Binance's shape. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  /** How long the limit that it met will last. */
  retryAfterMs: number | undefined;

  constructor(
    readonly code: number,
    readonly status: number,
    message: string,
    private readonly more: object = {},
  ) {
    super(message);
  }

  lasting(waitMs: number | undefined): this {
    this.retryAfterMs = waitMs;
    return this;
  }

  toJSON(): object {
    // The exchange's own words may quote an order's stamp.
    return { code: this.code, msg: this.message.replace(/\bbnd_\w+/g, "the order"), ...this.more };
  }
}

export function refusal(kind: RefusalKind, message: string, more?: object): Refusal {
  const [code, status] = CODES[kind];
  return new Refusal(code, status, message, more);
}

export function unknownOutcome(): Refusal {
  return refusal(
    "unknownOutcome",
    "Timeout waiting for response from backend server. Send status unknown; execution status unknown.",
  );
}

/** A refusal of bonded's key or clock, which must not be passed off as one of the bot's. */
export function isAboutBonded(code: number): boolean {
  return [-1002, -1021, -1022, -2014, -2015].includes(code);
}

/** The exchange's refusal of a write. */
export function passedOn(
  code: number | undefined,
  message: string,
  otherwise: "orderRejected" | "cancelRejected" | "amendRejected",
): Refusal {
  // Clients tell one -2010 from another by its exact words.
  const words = message.replace(/ \(Binance -\d+\).*/s, "");
  if (code === -1003 || code === -1015) return new Refusal(code, 429, words);
  if (code !== undefined && code < 0 && !isAboutBonded(code)) {
    return new Refusal(code, 400, words);
  }
  return refusal(otherwise, `bonded's request to the exchange failed: ${message}`);
}

/** Nothing for an error that nobody expected. */
export function refusalOf(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof RequestError) {
    const { kind, message, retryAfterMs = 1_000 } = error;
    return refusal(OF_REQUEST_ERROR[kind], message).lasting(
      kind === "too-many" ? retryAfterMs : undefined,
    );
  }
  if (!(error instanceof ExchangeError)) return undefined;
  const { code, message, retryAfterMs } = error;
  const isLimit = code === -1003 || retryAfterMs !== undefined;
  return refusal(isLimit ? "tooMany" : "unavailable", message).lasting(retryAfterMs);
}

/** Gives a refusal in place of throwing it. */
export function attempt<Result>(work: () => Promise<Result>): Promise<Result | Refusal> {
  return work().catch((error) => refusalOf(error) ?? Promise.reject(error));
}
