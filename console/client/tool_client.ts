import { DEFAULT_VENUE } from "../../dsl/ast/venues.ts";
import type { VenueKind } from "../../dsl/mod.ts";
import { connectInProcess, type McpClient } from "../../gate/mcp/in_process.ts";
import { mcpServer } from "../../gate/mcp/mod.ts";
import type {
  AccountView,
  CancelResult,
  CheckResult,
  Denied,
  MandateSummary,
  MarketView,
  Placed,
} from "../../gate/mod.ts";
import { agentToolkit } from "../../gate/operations/mod.ts";
import type { PaymentSummary, WalletView } from "../../gate/payments/mod.ts";
import type { PaymentReply } from "../../gate/sui/payment_reply.ts";
import { VERSION } from "../host/version.ts";
import { type Client, toolCaller } from "./client.ts";
import type { Wire } from "./owner_client.ts";

/** Whatever an order can come to. Which of the fields are there depends on `status`. */
export type OrderResult =
  & { readonly status: string; readonly explanation: string }
  & Partial<Wire<Omit<Placed, "status"> & Omit<Denied, "status">>>;

/** The same for a payment. */
export type PaymentResult =
  & { readonly status: string; readonly explanation: string }
  & Partial<Wire<Omit<Exclude<PaymentReply, Denied>, "status"> & Omit<Denied, "status">>>;

interface Results {
  propose_payment: PaymentResult;
  get_payment: PaymentResult;
  get_wallet: Wire<WalletView>;
  place_order: OrderResult;
  get_order: OrderResult;
  list_orders: { orders: OrderResult[] };
  check_order: Wire<CheckResult>;
  cancel_order: Wire<CancelResult>;
  get_account: Wire<AccountView>;
  get_market: Wire<MarketView>;
  close_position: Pick<OrderResult, "status" | "explanation">;
  set_leverage: Pick<OrderResult, "status" | "explanation" | "clause">;
  get_mandate_summary: MandateSummary;
}

/** A tool answered with `isError`. */
export class ToolError extends Error {
  override readonly name = "ToolError";

  constructor(readonly tool: string, message?: string) {
    super(message);
  }
}

/** An agent's side of MCP: the SDK's client, speaking to the server that `bonded mcp` runs. */
export class ToolClient implements AsyncDisposable {
  private constructor(private readonly client: McpClient, private readonly connection: Client) {}

  /** It closes the connection when it is disposed of. */
  static async over(
    connection: Client,
    report: (error: unknown) => void,
    kind: VenueKind = DEFAULT_VENUE,
  ): Promise<ToolClient> {
    const toolkit = await agentToolkit(kind);
    const server = mcpServer({
      ...toolkit,
      version: VERSION,
      call: toolCaller(toolkit.operations, () => connection),
      report,
    });
    return new ToolClient(await connectInProcess(server), connection);
  }

  async tools(): Promise<{ name: string }[]> {
    return (await this.client.listTools()).tools;
  }

  /** All that this agent may trade. */
  async markets(): Promise<Wire<MarketView>[]> {
    return (await this.#call<{ markets: Wire<MarketView>[] }>("get_market", {})).markets;
  }

  paymentSummary(): Promise<PaymentSummary> {
    return this.#call("get_mandate_summary", {});
  }

  call<Name extends keyof Results>(name: Name, args: object = {}): Promise<Results[Name]> {
    return this.#call(name, args);
  }

  async #call<Result>(name: string, args: object): Promise<Result> {
    const result = await this.client.callTool({ name, arguments: { ...args } });
    const body = result.structuredContent as Result & { message?: string };
    if (result.isError) throw new ToolError(name, body.message);
    return body;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.client.close();
    await this.connection.close();
  }
}
