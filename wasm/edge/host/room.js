// Bounds the bytes that requests hold while they wait for a client or for R2. They all share the Worker's 128 MB.

/** Seconds from a request's start: until it gives up waiting for room, and until others may take its room. */
export const patience = 15;
export const tenure = 30;

// workerd cancels a request that waits on another's promise, so one that waits looks again.
const pollingMilliseconds = 25;

/** A request found no room, or lost it. */
export class Busy extends Error {}

export class Room {
  /** @type {Set<Lease>} */
  leases = new Set();

  /** @param {number} capacity in bytes */
  constructor(capacity) {
    this.capacity = capacity;
  }

  /**
   * A lease gets at most half of what is free, so large ones never keep small ones out.
   * @param {number} size
   */
  lacks(size) {
    let free = this.capacity;
    for (const lease of this.leases) free -= lease.size;
    return size > free / 2;
  }

  /** A request whose client has gone runs no further, so it cannot end its own leases. */
  evict() {
    for (const lease of this.leases) {
      if (lease.age() > tenure) lease.end();
    }
  }
}

/** One request's share of a room. */
export class Lease {
  size = 0;
  start = Date.now();
  /** What waits for the client. It is dropped when the lease ends. @type {Uint8Array<ArrayBuffer> | undefined} */
  bytes;

  /** @param {Room} room */
  constructor(room) {
    this.room = room;
  }

  age() {
    return (Date.now() - this.start) / 1000;
  }

  /**
   * Gives up what the lease had, and takes so many bytes if they are free now.
   * @param {number} size
   */
  tryTake(size) {
    this.end();
    if (this.room.lacks(size)) this.room.evict();
    if (this.room.lacks(size)) return false;
    this.size = size;
    this.room.leases.add(this);
    return true;
  }

  /** @param {number} size */
  async take(size) {
    while (!this.tryTake(size)) {
      if (this.age() > patience) throw new Busy();
      await new Promise((resume) => setTimeout(resume, pollingMilliseconds));
    }
  }

  /** Returns the bytes, unless another request has had to take their room. */
  held() {
    if (!this.bytes) throw new Busy();
    return this.bytes;
  }

  end() {
    this.room.leases.delete(this);
    this.bytes = undefined;
  }
}
