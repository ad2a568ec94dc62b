// fetch, with failures in plain words.

/** A server's refusal. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Returns a response that succeeded. Otherwise it throws a reason that reads well in a sentence.
 * @param {string | URL} address
 * @param {RequestInit} [request]
 */
export async function get(address, request) {
  const { host } = new URL(address, document.baseURI);
  const response = await fetch(address, request).catch(({ name }) => {
    throw new Error(name === "TimeoutError" ? `${host} did not answer in time` : `${host} cannot be reached; check the connection`);
  });
  if (response.ok) return response;
  const isExplained = response.headers.get("Content-Type")?.startsWith("text/plain");
  const explanation = isExplained ? `: ${(await response.text()).trim()}` : "";
  throw new Refusal(`${host} answered ${response.status}${explanation}`, response.status);
}
