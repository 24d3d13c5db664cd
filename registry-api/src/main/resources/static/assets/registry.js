// The native API. The watch uses fetch too, since EventSource cannot send a token.

const ANSWER_MILLIS = 5000;
const LONGEST_SILENCE_MILLIS = 15_000;

export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {string} service */
export const servicePath = (service) => `v1/services/${encodeURIComponent(service)}`;

export class Registry {
  #headers;

  /** @param {string} token empty for none */
  constructor(token) {
    this.#headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  }

  /** Gives up after a time, so that a request which is still queued in the browser is never sent. @param {string} path @param {RequestInit} [options] */
  async json(path, options) {
    const response = await this.#request(path, { ...options, signal: AbortSignal.timeout(ANSWER_MILLIS) });
    return response.status === 204 ? null : response.json();
  }

  /** Follows every service until the stream ends or falls silent. @param {AbortSignal} stop @param {(event: string, data: any) => void} onEvent */
  async watch(stop, onEvent) {
    const silence = new AbortController();
    let timer = setTimeout(() => silence.abort(), LONGEST_SILENCE_MILLIS);
    const response = await this.#request('v1/watch?status=any', { signal: AbortSignal.any([stop, silence.signal]) });
    const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
    let unread = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), LONGEST_SILENCE_MILLIS);
      const blocks = (unread + chunk.value).split('\n\n');
      unread = blocks.pop() ?? '';
      for (const block of blocks) {
        const parts = /^event: (\w+)\ndata: (.*)$/s.exec(block);
        if (parts) onEvent(parts[1], JSON.parse(parts[2]));
      }
    }
  }

  /** With no cache, one tab's request never waits for another's. @param {string} path @param {RequestInit} options */
  async #request(path, options) {
    const response = await fetch(new URL(`../${path}`, import.meta.url), {
      ...options,
      headers: this.#headers,
      cache: 'no-store',
    });
    if (!response.ok) {
      const problem = await response.json().catch(() => ({}));
      throw new Refusal(response.status, problem.detail ?? response.statusText);
    }
    return response;
  }
}
