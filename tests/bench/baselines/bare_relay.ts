// The least that any gate must do: take an order, sync it to a file, send it on, and pass back
// whatever comes. It parses nothing and judges nothing. It prints its address.

const [upstream, path] = Deno.args;
const file = Deno.openSync(path, { create: true, append: true });
const onListen = ({ port }) => console.log(`ws://127.0.0.1:${port}`);

Deno.serve({ hostname: "127.0.0.1", port: 0, onListen }, async (request) => {
  const exchange = new WebSocket(upstream);
  await new Promise((resolve) => exchange.onopen = resolve);
  const { socket, response } = Deno.upgradeWebSocket(request);
  exchange.onmessage = ({ data }) => socket.send(data);
  socket.onmessage = async ({ data }) => {
    file.writeSync(new TextEncoder().encode(data));
    await file.syncData();
    exchange.send(data);
  };
  return response;
});
