import { SPOT_CLIENT } from "../../host/spot/client.ts";
import { cancelAt } from "../trading/cancel_directly.ts";

export const cancelDirectly = cancelAt.bind(undefined, {
  client: SPOT_CLIENT,
  isExit: ({ side }) => side === "SELL",
});
