// Goes ahead of a script that runs Go, and broadcasts the size of its memory, which never shrinks.
// Go's runtime asks for the buffer when it starts, and whenever the memory has grown.
{
  const sizes = new BroadcastChannel("memory");
  const buffer = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, "buffer")?.get;
  let [latest, told] = [0, 0];
  const tell = () => latest !== told && sizes.postMessage({ inPage: "document" in self, bytes: (told = latest) });
  Object.defineProperty(WebAssembly.Memory.prototype, "buffer", {
    get() {
      const current = buffer?.call(this);
      latest = current.byteLength;
      queueMicrotask(tell); // a message for each of a task's many steps would slow it
      return current;
    },
  });
}
