// The native API. It uses fetch for the watch too, since EventSource cannot send a token.

const TOKEN = 'rollcall.token';
const LONGEST_SILENCE_MILLIS = 15_000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(TOKEN, value),
  clear: () => sessionStorage.removeItem(TOKEN),
};

export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  /** @type {Record<string, string>} */
  const headers = token.get() ? { Authorization: `Bearer ${token.get()}` } : {};
  const response = await fetch(path, { ...options, headers });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.detail ?? response.statusText);
  }
  return response;
}

/** @param {string} service @param {string} id */
export const overridePath = (service, id) =>
  `v1/services/${encodeURIComponent(service)}/instances/${encodeURIComponent(id)}/override`;

/**
 * Follows every service until the stream ends or falls silent.
 * @param {(event: string, data: any) => void} onEvent
 */
export async function watch(onEvent) {
  const silence = new AbortController();
  let timer = setTimeout(() => silence.abort(), LONGEST_SILENCE_MILLIS);
  const response = await request('v1/watch?status=any', { signal: silence.signal });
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
