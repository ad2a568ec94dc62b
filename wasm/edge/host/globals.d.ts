/** The bindings of wrangler.jsonc. */
interface Env {
  ASSETS: { fetch(request: Request | URL): Promise<Response> };
  SNAPSHOTS: {
    get(key: string): Promise<{ size: number; arrayBuffer(): Promise<ArrayBuffer> } | null>;
    put(key: string, data: Uint8Array): Promise<unknown>;
  };
  POSTS?: { limit(options: { key: string }): Promise<{ success: boolean }> };
  BASE_URL?: string;
}

/** A result; null for something absent; a string for the reason of a failure; undefined if it is not known yet. */
type Outcome = Uint8Array | number | null | string | undefined;

/** One request, and what the Go program may do for it. */
interface Call {
  /** The method, the URL, the headers and the base URL, as JSON. */
  head: string;
  /** Seconds until this client may post. */
  wait(): Outcome;
  /** The body, cut off at so many bytes. */
  read(most: number): Outcome;
  page(): Outcome;
  /** A stored snapshot. One of more bytes is not read. */
  get(id: string, most: number): Outcome;
  /** Room for a put of so many bytes, or else why an earlier run's put failed. */
  reserve(size: number): Outcome;
  put(id: string, data: Uint8Array): void;
  log(message: string): void;
  respond(status: number, headers: string, body: Uint8Array<ArrayBuffer>): void;
}

/** Set by wasm/edge, each time that it starts. It has responded when it returns. */
declare function nirlabEdge(call: Call): void;

declare module "*.wasm" {
  const module: WebAssembly.Module;
  export default module;
}
