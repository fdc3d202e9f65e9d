import { ApiError } from "../api_error.ts";

const MAX_PLANNED_FAULTS = 1000;

/** Which requests a fault hits. With nothing given, the very next one. */
export interface Aim {
  /** An operation, by its WebSocket API name: `order.place`, `allOrders`, `account.status`. */
  readonly on?: string;
  readonly via?: "rest" | "ws";
  readonly symbol?: string;
  /** How many requests it hits. One unless given. */
  readonly times?: number;
  /** Whether the request is carried out before the fault strikes. It is not, unless given. */
  readonly acts?: boolean;
}

export type Effect =
  /** No reply ever; a closed connection; a reply that stops halfway. */
  | { readonly effect: "hang" | "drop" | "garble" }
  /** The request is carried out at once, and its reply is late. */
  | { readonly effect: "delay"; readonly ms: number }
  | { readonly effect: "error"; readonly code: number; status?: number; msg?: string }
  /** A 503 without a code, which says that the outcome is unknown, or that the request failed. */
  | { readonly effect: "unknown" | "unavailable" }
  /** A gateway's or a firewall's HTML page: 403, 410, 451, 504. */
  | { readonly effect: "page"; readonly status: number }
  /** A 429 or a 418, which then lasts. */
  | { readonly effect: "throttle" | "ban"; readonly seconds: number };

export type Fault = Aim & Effect;

const KNOWN_ERRORS: Readonly<Record<number, [status: number, message: string]>> = {
  [-1000]: [500, "An unknown error occurred while processing the request."],
  [-1001]: [500, "Internal error; unable to process your request. Please try again."],
  [-1006]: [502, "An unexpected response was received from the message bus."],
  [-1007]: [408, "Timeout waiting for response from backend server. Execution status unknown."],
  [-1008]: [503, "Server is currently overloaded with other requests."],
  [-1015]: [429, "Too many new orders."],
  [-1021]: [400, "Timestamp for this request is outside of the recvWindow."],
  [-2013]: [400, "Order does not exist."],
  [-2015]: [401, "Invalid API-key, IP, or permissions for action."],
};

export function errorOf(fault: Extract<Effect, { effect: "error" }>): ApiError {
  const [status, message] = KNOWN_ERRORS[fault.code] ?? [400, "The request was refused."];
  return new ApiError(fault.code, fault.msg ?? message, fault.status ?? status);
}

export function outage(effect: "unknown" | "unavailable"): ApiError {
  const message = effect === "unknown"
    ? "Unknown error, please check your request or try again later."
    : "Service Unavailable.";
  return new ApiError(-1000, message, 503, { hidesCode: true });
}

/** Faults that wait for their requests, first come first served. */
export class Faults {
  onStrike: ((fault: Fault) => void) | undefined;
  #planned: { readonly fault: Fault; left: number }[] = [];

  get pending(): number {
    return this.#planned.length;
  }

  add(fault: Fault): void {
    if (this.#planned.length === MAX_PLANNED_FAULTS) {
      throw new ApiError(-1130, `At most ${MAX_PLANNED_FAULTS} faults can wait at once.`);
    }
    this.#planned.push({ fault, left: fault.times ?? 1 });
  }

  clear(): void {
    this.#planned = [];
  }

  take(on: string, via: Aim["via"], symbol: string | undefined): Fault | undefined {
    const at = this.#planned.findIndex(({ fault }) =>
      (fault.on ?? on) === on && (fault.via ?? via) === via && (fault.symbol ?? symbol) === symbol
    );
    const hit = this.#planned[at];
    if (hit === undefined) return undefined;
    if (--hit.left <= 0) this.#planned.splice(at, 1);
    this.onStrike?.(hit.fault);
    return hit.fault;
  }
}
