// Keeps the model current and the page drawn.

import { Actions } from './actions.js';
import { Model } from './model.js';
import { find, Page } from './page.js';
import { Registry, servicePath } from './registry.js';
import { amend, view } from './view.js';

const TOKEN = 'rollcall.token';
const GATEWAYS_MILLIS = 500;
const DETAILS_MILLIS = 2000;

const token = sessionStorage.getItem(TOKEN) ?? '';
const registry = new Registry(token);
const model = new Model();
const page = new Page(model, new Actions(registry, show), token !== '');
const search = /** @type {HTMLInputElement} */ (find('#search'));
let framePending = false;
let revealed = '';
let fetchedFor = '';

function show() {
  page.show();
  const { service, instance } = view();
  if (model.loaded && fetchedFor !== `${service}/${instance}`) fetchDetails();
  // An instance that a link has opened may be far down the list.
  if (model.loaded && revealed !== `${service}/${instance}`) {
    revealed = `${service}/${instance}`;
    document.querySelector('.instance:has(.details) .heading')?.scrollIntoView({ block: 'nearest' });
  }
}

function showSoon() {
  if (framePending) return;
  framePending = true;
  setTimeout(() => {
    framePending = false;
    show();
  }, 50);
}

/** A failure leaves the last answer on show; the banners tell of its cause. @param {string} path @param {(answer: any) => void} use */
const load = (path, use) =>
  registry
    .json(path)
    .then(use)
    .then(showSoon, () => {});

/** One request at a time, since all tabs share the browser's few connections. */
async function fetchDetails() {
  const { service, instance: id } = view();
  fetchedFor = `${service}/${id}`;
  /** @param {'all' | 'service' | 'instance'} scope @param {Record<string, string>} filter */
  const events = (scope, filter) =>
    load(`v1/events?${new URLSearchParams(filter)}`, (answer) => model.applyEvents(scope, answer.events));
  if (id) await events('instance', { service, id });
  if (service) await events('service', { service, limit: '50' });
  await events('all', { limit: '50' });
  await load('v1/maintenance', ({ entries }) => Object.assign(model, { maintenance: entries }));
  if (!model.stale) await load('v1/peers', ({ peers }) => Object.assign(model, { peers }));
  if (service && !model.stale)
    await load(`${servicePath(service)}/traffic`, (traffic) => Object.assign(model, { traffic }));
  if (model.traffic?.service === service && model.traffic.hasCanary)
    await load(`${servicePath(service)}/canary`, (canary) => Object.assign(model, { canary }));
  else model.canary = null;
}

/** @param {number} millis @param {() => Promise<void>} task */
async function poll(millis, task) {
  for (;;) {
    const ready = model.loaded && model.connected && !document.hidden;
    if (ready) await task();
    await new Promise((resolve) => setTimeout(resolve, ready ? millis : 100));
  }
}

function follow() {
  const url = new URL('feed.js', import.meta.url);
  /** @type {WorkerOptions} */
  const options = { type: 'module', name: token };
  const feed = 'SharedWorker' in window ? new SharedWorker(url, options).port : new Worker(url, options);
  feed.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
    model.apply(data);
    showSoon();
  };
  feed.postMessage(true);
  addEventListener('pagehide', () => feed.postMessage(false));
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
}

function listenToUser() {
  search.value = view().q;
  search.addEventListener('input', () => {
    amend({ q: search.value });
    if (!page.finds(view().service)) amend({ service: '', instance: '' });
    showSoon();
  });
  search.addEventListener('keydown', ({ key }) => key === 'Enter' && find('main').focus());
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
  addEventListener('hashchange', () => {
    search.value = view().q;
    show();
  });
  // A click can change what the page itself remembers, such as how much of a list it shows.
  addEventListener('click', showSoon);
  find('#skip').addEventListener('click', () => find('main').focus());
}

function listenForSignIn() {
  find('#token').hidden = !token;
  find('#token').addEventListener('click', () => {
    sessionStorage.removeItem(TOKEN);
    location.reload();
  });
  find('#sign-in').addEventListener('submit', (event) => {
    event.preventDefault();
    const typed = new FormData(/** @type {HTMLFormElement} */ (event.target)).get('token');
    sessionStorage.setItem(TOKEN, encodeURIComponent(String(typed).trim()));
    location.reload();
  });
}

follow();
listenToUser();
listenForSignIn();
poll(GATEWAYS_MILLIS, () => load('v1/gateways', (report) => model.gateways.apply(report)));
poll(DETAILS_MILLIS, fetchDetails);
