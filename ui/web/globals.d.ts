/** Go's WebAssembly runtime, from the toolchain's wasm_exec.js. */
declare class Go {
  env: Record<string, string>;
  exit: (code: number) => void;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Reports something that happened to the page's Go program. */
type Dispatch = (action: string, target: string, value: string | Uint8Array) => void;

/** Set by ui/wasm/page. It starts the page on a host, and returns the way in for events. */
declare function nirlabPage(host: object): Dispatch;

/** Set by ui/wasm/engine. It answers one request, or with files, one task of the pool's. */
declare function nirlabEngine(request: string, files?: PickedFiles): string;

/** What a worker of the pool can read. A file gives its bytes, or else why there are none. */
type PickedFiles = {
  /** The files of the corpus, as JSON. */
  names(): string;
  read(name: string): Uint8Array | string;
  readLog(name: string, start: number, end: number): Uint8Array | string;
  /** The baselines of the present task's program. */
  kept(): string;
  keep(text: string): void;
};

/** Workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** Filled in by the site's build. */
declare const BUILD: {
  /** The path of each asset that is built before the script, by a name such as page.wasm. */
  assets: Record<string, string>;
  /** The size of page.wasm. */
  pageBytes: number;
  /** The largest file that the page opens. */
  sourceBytes: number;
  /** The largest that a worker of the pool reads. */
  corpusBytes: number;
  /** The platform that is used where none is named. */
  defaultPlatform: string;
  /** A hash of the whole site. */
  digest: string;
};
