// Goes ahead of a script that runs Go, and broadcasts the size of its memory, which never shrinks.
// Go's runtime asks for the buffer when it starts, and whenever the memory has grown.
{
  const sizes = new BroadcastChannel("memory");
  const buffer = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, "buffer")?.get;
  let last = 0;
  Object.defineProperty(WebAssembly.Memory.prototype, "buffer", {
    get() {
      const current = buffer?.call(this);
      if (current.byteLength !== last) sizes.postMessage({ inPage: "document" in self, bytes: (last = current.byteLength) });
      return current;
    },
  });
}
