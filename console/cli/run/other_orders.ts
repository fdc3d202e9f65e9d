import { readStamp } from "../../../recon/records/stamp.ts";
import type { Wire } from "../../client/owner_client.ts";
import { printable, table } from "../../host/terminal/output.ts";
import type { OtherOrder, Status } from "../../owner/status.ts";

const ORIGINS: Record<OtherOrder["origin"], string> = {
  baseline: "from before the first bond",
  owner: "yours, from a manual halt",
  outside: "not in the log",
  forced: "the exchange's own",
  unstamped: "without bonded's stamp",
};

const LOST = "stamped, but not in this log";

/** Lines of text. None, if every open order is bonded's. */
export function otherOrders({ otherOpenOrders }: Pick<Wire<Status>, "otherOpenOrders">): string[] {
  const rows = otherOpenOrders.map(({ orderId, order, clientOrderId, origin }) =>
    [orderId, order, clientOrderId, readStamp(clientOrderId) ? LOST : ORIGINS[origin]]
      .map(printable)
  );
  const heading = otherOpenOrders.some(({ clientOrderId }) => readStamp(clientOrderId))
    ? "Open orders that this log did not authorise. They count against no limit"
    : "Open orders that are not bonded's. It neither counts nor cancels them";
  return rows.length === 0 ? [] : [heading, ...table(rows, "  ").split("\n")];
}
