// Runs the engine. The first message is its module, and each later one a request.
// Whatever is thrown here reaches the page as an error event, which replaces the worker.

onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    const go = new Go();
    go.env = { GOGC: "400" };
    go.exit = (code) => reportError(new Error(`the engine exited with status ${code}`));
    go.run(new WebAssembly.Instance(data, go.importObject));
  } else {
    const reply = nirlabEngine(data);
    if (reply) postMessage(reply);
  }
};
