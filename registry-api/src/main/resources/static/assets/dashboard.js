// Keeps the model current and the page drawn.
import { byId } from './dom.js';
import { Model } from './model.js';
import { showPage } from './page.js';
import { Refusal, request, token, watch } from './registry.js';

const REDRAW_MILLIS = 100;
const POLL_MILLIS = 1000;

const model = new Model();
let needsToken = false;
let redrawPending = false;

function redraw() {
  if (redrawPending) return;
  redrawPending = true;
  setTimeout(() => {
    redrawPending = false;
    showPage(model, needsToken);
  }, REDRAW_MILLIS);
}

/** Runs a task again a second after each end, until the registry asks for a token. @param {() => Promise<void>} task */
async function repeat(task) {
  while (!needsToken) {
    await task().catch((error) => {
      needsToken ||= error instanceof Refusal && error.status === 401;
      if (needsToken && token.get()) byId('sign-in-error').textContent = error.message;
    });
    redraw();
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
  }
}

repeat(() => {
  model.beginStream();
  return watch((event, data) => {
    model.apply(event, data);
    redraw();
  }).finally(() => (model.connected = false));
});
repeat(async () =>
  model.applyGateways(await (await request('v1/gateways', { signal: AbortSignal.timeout(5000) })).json()),
);

const base = new URL('.', location.href).href;
const authorization = token.get() ? '  -H "Authorization: Bearer $TOKEN" \\\n' : '';
byId('register-command').textContent =
  `curl -X PUT ${base}v1/services/hello/instances/one \\\n${authorization}  -d '{"host": "10.0.1.11", "port": 8080}'`;
byId('eureka-url').textContent = `${base}eureka/`;
byId('search').addEventListener('input', redraw);
addEventListener('hashchange', redraw);

byId('token').hidden = !token.get();
byId('token').addEventListener('click', () => {
  token.clear();
  location.reload();
});
byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  token.set(
    encodeURIComponent(String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get('token')).trim()),
  );
  location.reload();
});
