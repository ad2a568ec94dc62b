/** The bindings of wrangler.jsonc. */
interface Env {
  ASSETS: { fetch(request: Request | URL): Promise<Response> };
  SNAPSHOTS: {
    get(key: string): Promise<{ arrayBuffer(): Promise<ArrayBuffer> } | null>;
    head(key: string): Promise<object | null>;
    put(key: string, data: Uint8Array, options: object): Promise<object | null>;
  };
  POSTS?: { limit(options: { key: string }): Promise<{ success: boolean }> };
  BASE_URL?: string;
}

/** One request, and what the Go program may do for it. */
interface Call {
  /** The method, the URL, the headers and the base URL, as JSON. */
  head: string;
  /** The next part of the body, or null at its end. */
  read(): Promise<Uint8Array | null>;
  get(id: string): Promise<Uint8Array | null>;
  put(id: string, data: Uint8Array): Promise<void>;
  page(): Promise<Uint8Array | null>;
  /** Seconds until this client may post. */
  wait(): Promise<number>;
  log(message: string): void;
  /** Calls back with a promise's value, or with null and the reason. */
  settle(promise: Promise<unknown>, callback: (value: unknown, reason?: string) => void): void;
  respond(status: number, headers: string, body: Uint8Array<ArrayBuffer>): void;
}

/** Set by wasm/edge, each time that it starts. */
declare function nirlabEdge(call: Call): void;

interface Go {
  /** The timers that the runtime has pending. */
  _scheduledTimeouts: Map<number, unknown>;
}

declare module "*.wasm" {
  const module: WebAssembly.Module;
  export default module;
}
