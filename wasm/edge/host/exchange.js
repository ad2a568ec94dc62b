// One request, and what the Go handler needs of Cloudflare for it: R2, the rate limiter, the assets and the body.
//
// Go never waits. When the handler asks for something that has not been fetched, it gets nothing, and
// its response is thrown away. The thing is fetched, and the handler runs again from its start:
//
//     run 1: get(id) is undefined     await R2     run 2: get(id) is the bytes; respond
//
// So one instance of Go serves all requests, and keeps nothing of any between two runs.

import { Busy, Lease, Room } from "./room.js";

// The longest period that the rate-limit binding has, in seconds. It does not say when it refills.
const ratePeriod = 60;

// Each is over twice the largest that it must hold: a body of 1 MiB, and a snapshot of 8 MiB.
const bodies = new Room(4 << 20);
const snapshots = new Room(18 << 20);

// A longer response is sent in pieces, and holds its room until the last has gone.
const pieceBytes = 64 << 10;

/** @implements {Call} */
export class Exchange {
  /** What has been fetched, or else why it could not be. @type {Map<string, Outcome>} */
  outcomes = new Map();
  /** What must happen before the handler runs again. @type {(() => Promise<unknown>) | undefined} */
  wanted;
  /** A write that the handler was told has succeeded. @type {Promise<void> | undefined} */
  writing;
  /** @type {string[]} */
  messages = [];
  /** @type {ResponseInit} */
  responseHead = {};
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  responseBody;
  bodyLease = new Lease(bodies);
  snapshotLease = new Lease(snapshots);

  /**
   * @param {Request} request
   * @param {Env} env
   */
  constructor(request, env) {
    this.request = request;
    this.env = env;
    this.head = JSON.stringify({ method: request.method, url: request.url, headers: [...request.headers], baseURL: env.BASE_URL });
  }

  /** @param {(call: Call) => void} handler */
  async answer(handler) {
    try {
      do {
        await this.wanted?.();
        this.wanted = undefined;
        this.messages = [];
        handler(this);
        if (this.writing) await this.writing;
      } while (this.wanted);
      for (const message of this.messages) console.error(message);
      return this.response();
    } catch (error) {
      this.snapshotLease.end();
      throw error;
    } finally {
      this.bodyLease.end();
      this.outcomes.forEach(free);
      this.responseBody = undefined; // Go lets go of this object only when it next collects garbage
    }
  }

  response() {
    const lease = this.snapshotLease;
    const body = this.request.method === "HEAD" ? undefined : this.responseBody;
    if (!body) free(this.responseBody);
    if (body && body.length > pieceBytes) {
      lease.bytes = body;
      return new Response(inPieces(lease), this.responseHead);
    }
    lease.end();
    return new Response(body, this.responseHead);
  }

  /**
   * Returns an outcome that is known, or else has it fetched for the next run.
   * @param {string} name
   * @param {() => Promise<Outcome>} fetch
   */
  ask(name, fetch) {
    if (!this.outcomes.has(name)) {
      this.wanted ??= async () => this.outcomes.set(name, await fetch().catch(reasonOf));
    }
    return this.outcomes.get(name);
  }

  wait() {
    return this.ask("wait", async () => {
      const verdict = await this.env.POSTS?.limit({ key: this.request.headers.get("CF-Connecting-IP") ?? "" });
      return verdict?.success === false ? ratePeriod : 0;
    });
  }

  /** @param {number} most */
  read(most) {
    return this.ask("read", async () => {
      const size = Math.min(Number(this.request.headers.get("Content-Length") ?? most), most);
      await this.bodyLease.take(size);
      this.bodyLease.bytes = new Uint8Array(size);
      return fill(this.bodyLease, this.request.body);
    });
  }

  page() {
    return this.ask("page", async () => {
      const response = await this.env.ASSETS.fetch(new URL("/index.html", this.request.url));
      return response.ok ? new Uint8Array(await response.arrayBuffer()) : null;
    });
  }

  /**
   * @param {string} id
   * @param {number} most
   */
  get(id, most) {
    return this.ask("get", async () => {
      const object = await this.env.SNAPSHOTS.get(`${id}.json`);
      if (!object) return null;
      if (object.size > most) return new Uint8Array(); // no snapshot is empty, so the handler finds it damaged
      await this.snapshotLease.take(object.size);
      return new Uint8Array(await object.arrayBuffer());
    });
  }

  /** @param {number} size */
  reserve(size) {
    if (this.outcomes.has("put")) return this.outcomes.get("put");
    if (this.snapshotLease.tryTake(size)) return size;
    this.wanted = () => this.snapshotLease.take(size);
    return undefined;
  }

  /**
   * Only a write that fails has the handler run again, since a run of a post is long.
   * @param {string} id
   * @param {Uint8Array} data
   */
  put(id, data) {
    this.writing = this.write(`${id}.json`, data);
  }

  /**
   * @param {string} key
   * @param {Uint8Array} data
   */
  async write(key, data) {
    try {
      await this.env.SNAPSHOTS.put(key, data);
    } catch (error) {
      this.wanted = async () => this.outcomes.set("put", reasonOf(error));
    }
    free(data);
  }

  /** @param {string} message */
  log(message) {
    this.messages.push(message);
  }

  /**
   * @param {number} status
   * @param {string} headers
   * @param {Uint8Array<ArrayBuffer>} body
   */
  respond(status, headers, body) {
    this.responseHead = { status, headers: JSON.parse(headers) };
    this.responseBody = body;
  }
}

/**
 * Gives a buffer's memory back now. Left to the collector, dead ones pile up to more than half of the Worker's limit.
 * @param {Outcome} bytes
 */
function free(bytes) {
  if (bytes instanceof Uint8Array) /** @type {ArrayBuffer} */ (bytes.buffer).transfer(0);
}

/** @param {unknown} error */
function reasonOf(error) {
  if (error instanceof Busy) throw error;
  return String(error);
}

/**
 * Reads a stream into a lease's bytes, until they are full or it ends.
 * @param {Lease} lease
 * @param {ReadableStream<Uint8Array> | null} stream
 */
async function fill(lease, stream) {
  const reader = stream?.getReader();
  let length = 0;
  while (length < lease.size) {
    const chunk = (await reader?.read())?.value?.subarray(0, lease.size - length);
    if (!chunk) break;
    lease.held().set(chunk, length);
    length += chunk.length;
  }
  return lease.held().subarray(0, length);
}

/**
 * Sends a lease's bytes as fast as the client takes them, and then ends the lease.
 * @param {Lease} lease
 */
function inPieces(lease) {
  let sent = 0;
  const end = () => {
    free(lease.bytes);
    lease.end();
  };
  /** @param {ReadableStreamDefaultController<Uint8Array>} controller */
  function pull(controller) {
    const bytes = lease.held();
    if (sent < bytes.length) {
      controller.enqueue(bytes.subarray(sent, sent + pieceBytes));
      sent += pieceBytes;
    } else {
      controller.close();
      end();
    }
  }
  // With no queue, a pull says that the last piece has been taken.
  return new ReadableStream({ pull, cancel: end }, { highWaterMark: 0 });
}
