// The worker that holds one watch for all tabs, since a browser opens only six connections to a server.
// Its name is the token, so tabs share it only if they share that.

import { Refusal, Registry } from './registry.js';

const BATCH_MILLIS = 100;
const RETRY_MILLIS = 1000;

/** @type {Set<{postMessage: (news: News) => void}>} */
const tabs = new Set();
/** Null until the first set is whole. @type {Map<string, InstanceList> | null} */
let lists = null;
/** @type {Map<string, InstanceList>} */
const unsent = new Map();
let running = new AbortController();
const state = { connected: true, stale: false, revision: '', refusal: /** @type {string | null} */ (null) };

/** @param {Map<string, InstanceList> | null} some @param {boolean} whole @returns {News} */
const news = (some, whole) => ({ ...state, lists: [...(some?.values() ?? [])], whole: whole && some !== null });

function send(whole = false) {
  const message = news(whole ? lists : unsent, whole);
  unsent.clear();
  for (const tab of tabs) tab.postMessage(message);
}

/**
 * The watch ends with the last tab. Chrome freezes the worker of a page that it has cached, and the stream does not thaw with it.
 * @param {MessagePort} tab
 */
function welcome(tab) {
  tab.onmessage = ({ data: wantsNews }) => {
    tabs[wantsNews ? 'add' : 'delete'](tab);
    if (tabs.size === 0) running.abort();
    else if (wantsNews && tabs.size === 1) run();
    else if (wantsNews) tab.postMessage(news(lists, true));
  };
}

/** @param {Registry} registry @param {AbortSignal} signal */
function follow(registry, signal) {
  /** @type {Map<string, InstanceList>} */
  const arriving = new Map();
  return registry.watch(signal, (event, data) => {
    Object.assign(state, { stale: data.stale, revision: data.revision });
    if (event === 'synced') {
      lists = arriving;
      Object.assign(state, { connected: true, refusal: null });
      send(true);
    } else if (event === 'stale') {
      send();
    } else {
      if (data.instances.length) arriving.set(data.service, data);
      else arriving.delete(data.service);
      if (lists === arriving && unsent.set(data.service, data).size === 1) setTimeout(send, BATCH_MILLIS);
    }
  });
}

async function run() {
  const registry = new Registry(self.name);
  running = new AbortController();
  const { signal } = running;
  lists = null;
  unsent.clear();
  for (;;) {
    const failure = await follow(registry, signal).catch((error) => error);
    if (signal.aborted) return;
    state.connected = false;
    state.refusal = failure instanceof Refusal && failure.status === 401 ? failure.message : null;
    send();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
  }
}

// A browser with no shared workers runs one of these for each tab.
if ('onconnect' in self)
  self.addEventListener('connect', (event) => welcome(/** @type {MessageEvent} */ (event).ports[0]));
else welcome(/** @type {any} */ (self));
