// A newcomer's first steps. They stay beside the example service, since it leaves again without heartbeats.

import { html } from './lit.js';

export const EXAMPLE = 'hello';

/** @param {boolean} empty @param {boolean} hasToken */
export function guide(empty, hasToken) {
  const base = new URL('.', location.href).href;
  const put = `curl -X PUT ${base}v1/services/${EXAMPLE}/instances/one`;
  const token = hasToken ? ' \\\n  -H "Authorization: Bearer $TOKEN"' : '';
  const host = ['localhost', '127.0.0.1'].includes(location.hostname) ? '127.0.0.1' : '10.0.1.11';
  return html`<section id="empty" class="panel">
    <h2>${empty ? 'Nothing is registered yet' : 'Next steps'}</h2>
    <p>1. Register an instance, with the address and port of a server of yours:</p>
    <pre id="register-command" tabindex="0">${`${put}${token} \\\n  -d '{"host": "${host}", "port": 8080}'`}</pre>
    <p>2. Send a heartbeat every 5 seconds. After 10 without one, it expires, and must register again:</p>
    <pre tabindex="0">${`while ${put}/heartbeat${token} -f; do sleep 5; done`}</pre>
    <p>3. Make a first request through the gateway, whose port is 8000 under scripts/run and compose:</p>
    <pre tabindex="0">curl http://${location.hostname}:8000/${EXAMPLE}/</pre>
    <p class="muted">The Java client and the Spring starter do the first two for you. Eureka clients use <code>${base}eureka/</code>.</p>
  </section>`;
}
