// Keeps the model current and the page drawn.

import { Actions } from './actions.js';
import { Maintenance } from './maintenance.js';
import { Model } from './model.js';
import { find, Page } from './page.js';
import { Registry, servicePath } from './registry.js';
import { amend, view } from './view.js';

const TOKEN = 'rollcall.token';
const GATEWAYS_MILLIS = 500;
const DETAILS_MILLIS = 2000;
const MAINTENANCE_MILLIS = 1000;
const TYPING_MILLIS = 200;
const DEPARTURES = { kind: 'expired,deregistered', limit: '1000' };
const DEPARTURES_MILLIS = 30_000;

const token = sessionStorage.getItem(TOKEN) ?? '';
const registry = new Registry(token);
const model = new Model();
const maintenance = new Maintenance(registry, showSoon);
const page = new Page(model, new Actions(registry, show), maintenance, token !== '');
const search = /** @type {HTMLInputElement} */ (find('#search'));
let framePending = false;
let typing = 0;
let departuresDueAt = 0;
let shown = { service: '', open: /** @type {string[]} */ ([]) };
/** @type {string | null} */
let fetchedFor = null;

function show() {
  page.show();
  if (!model.loaded) return;
  if (fetchedFor !== subject()) fetchDetails();
  const { service, open } = view();
  const opened = open.find((id) => service !== shown.service || !shown.open.includes(id));
  if (service !== shown.service) scrollTo(0, 0);
  if (opened !== undefined) reveal(opened);
  shown = { service, open };
}

const subject = () => JSON.stringify([view().service, view().open]);

/** A card that a link has opened may be far down the list. One that is in view stays where it is. @param {string} id */
function reveal(id) {
  const heading = document.querySelector(`[data-instance="${CSS.escape(id)}"] .heading`);
  const top = heading?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > innerHeight) heading?.scrollIntoView();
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

/** @param {Record<string, string>} filter @param {(events: HistoryEvent[]) => void} use */
const loadEvents = (filter, use = () => {}) =>
  load(`v1/events?${new URLSearchParams(filter)}`, ({ events }) => {
    model.noteDepartures(events);
    use(events);
  });

/** The page holds only the newest events, so the registry searches the rest. */
async function searchDepartures() {
  const search = view()
    .q.replace(/\b(id|service|host|address)\s*=/gi, ' ')
    .trim();
  if (search) await loadEvents({ ...DEPARTURES, search });
}

/** One request at a time, since all tabs share the browser's few connections. */
async function fetchDetails() {
  const { service, open } = view();
  fetchedFor = subject();
  for (const id of open)
    await loadEvents({ service, id }, (events) => model.events.instances.set(`${service}/${id}`, events));
  if (service) await loadEvents({ service, limit: '50' }, (events) => Object.assign(model.events, { service: events }));
  await loadEvents({ limit: '50' }, (all) => Object.assign(model.events, { all }));
  await searchDepartures();
  // The overview must know of a service that emptied before the newest events.
  if (Date.now() > departuresDueAt)
    await loadEvents(DEPARTURES, () => {
      departuresDueAt = Date.now() + DEPARTURES_MILLIS;
    });
  if (!model.stale) await load('v1/traffic', (summary) => model.applySummary(summary));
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

function leaveWorseMatch() {
  if (view().q && !page.isBestMatch(view().service)) amend({ service: '', open: [] });
  showSoon();
}

function listenToUser() {
  search.value = view().q;
  search.addEventListener('input', () => {
    amend({ q: search.value });
    leaveWorseMatch();
    clearTimeout(typing);
    typing = setTimeout(() => searchDepartures().then(leaveWorseMatch), TYPING_MILLIS);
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
    find('aside').hidePopover();
    show();
  });
  // A click can change what the page itself remembers, such as how much of a list it shows.
  addEventListener('click', showSoon);
  find('#skip').addEventListener('click', () => find('main').focus());
}

function listenForMaintenance() {
  const form = /** @type {HTMLFormElement} */ (find('#start-maintenance form'));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (!(await maintenance.start(new FormData(form)))) return;
    form.reset();
    find('#start-maintenance').removeAttribute('open');
  });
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
listenForMaintenance();
listenForSignIn();
poll(GATEWAYS_MILLIS, () => load('v1/gateways', (report) => model.gateways.apply(report)));
poll(DETAILS_MILLIS, fetchDetails);
// As for the other requests, the banners tell why one fails.
poll(MAINTENANCE_MILLIS, () => maintenance.follow().catch(() => {}));
